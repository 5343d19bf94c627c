package seo

import (
	"slices"
	"strings"

	"rasad/internal/address"
	"rasad/internal/monitor"
	"rasad/internal/text"
)

// product is something for sale that the page describes: its own, or one that it advertises.
type product struct {
	name, url string
	inRail    bool
	offer     offer
}

func newProduct(node object, byID map[string]object) product {
	p := product{name: nameKey(tidy(scalar(node["name"]))), url: scalar(node["url"])}
	if p.url == "" {
		// An id that is only a fragment is the same in every product of a template.
		p.url, _, _ = strings.Cut(scalar(node["@id"]), "#")
	}
	r := offerReader{byID: byID}
	r.read(node, "")
	p.offer = r.offer
	return p
}

func nameKey(name string) string { return strings.ToLower(text.Key(name)) }

// identity is what tells a page's own product from the others on it.
type identity struct {
	base      address.URL
	addresses []string
	headings  []string
	title     string
}

// choose returns the offer of the page's own product, or none on a listing.
// It never goes by position, because rails and listings rotate.
func (id identity) choose(products []product) offer {
	if len(products) == 0 {
		return offer{}
	}
	headings := make([]string, len(id.headings))
	for i, h := range id.headings {
		headings[i] = nameKey(h)
	}
	title := nameKey(id.title)
	// The evidence, strongest first. Each must single out one product.
	for _, matches := range []func(product) bool{
		func(p product) bool { return slices.Contains(headings, p.name) },
		func(p product) bool { return p.url != "" && slices.Contains(id.addresses, resolve(id.base, p.url)) },
		func(p product) bool { return !p.inRail && p.name != "" && strings.Contains(title, p.name) },
		func(p product) bool { return !p.inRail },
	} {
		if own, ok := soleOffer(products, matches); ok {
			return own
		}
	}
	return offer{}
}

// soleOffer merges the matching products, if they are one product: a theme and
// a plug-in often both describe it.
func soleOffer(products []product, matches func(product) bool) (own offer, ok bool) {
	name := ""
	for _, p := range products {
		if !matches(p) {
			continue
		}
		if ok && (p.name != name || name == "") {
			return offer{}, false
		}
		name, ok = p.name, true
		own.prices = append(own.prices, p.offer.prices...)
		own.availability = append(own.availability, p.offer.availability...)
	}
	return own, ok
}

type offer struct {
	prices       []monitor.Price
	availability []string
}

func (o offer) isEmpty() bool { return len(o.prices) == 0 && len(o.availability) == 0 }

// or fills what o lacks from other.
func (o offer) or(other offer) offer {
	if len(o.prices) == 0 {
		o.prices = other.prices
	}
	if len(o.availability) == 0 {
		o.availability = other.availability
	}
	return o
}

func (o *offer) addPrice(written, currency string) bool {
	amount := parseAmount(written)
	if amount != "" {
		o.prices = append(o.prices, monitor.Price{Amount: amount, Currency: parseCurrency(currency)})
	}
	return amount != ""
}

func (o *offer) addAvailability(written string) {
	if name := parseAvailability(written); name != "" {
		o.availability = append(o.availability, name)
	}
}

// offerReader gathers the offers of a product and its variants.
type offerReader struct {
	offer
	byID map[string]object
}

func (r *offerReader) read(node object, currency string) {
	if own := scalar(node["priceCurrency"]); own != "" {
		currency = own
	}
	if priceType := bareName(scalar(node["priceType"])); priceType == "ListPrice" || priceType == "StrikethroughPrice" {
		return
	}
	r.addAvailability(scalar(node["availability"]))
	parts := []string{"offers", "hasVariant"}
	if !r.addPrice(scalar(node["price"]), currency) {
		r.addPrice(scalar(node["lowPrice"]), currency)
		r.addPrice(scalar(node["highPrice"]), currency)
		parts = append(parts, "priceSpecification")
	}
	for _, key := range parts {
		for _, value := range each(node[key]) {
			if part := r.follow(value); part != nil {
				r.read(part, currency)
			}
		}
	}
}

// follow returns the node that value is or refers to. Each reference is
// followed once on a page, which ends any cycle.
func (r *offerReader) follow(value any) object {
	node, isNode := value.(object)
	if isNode && (len(node) > 1 || node["@id"] == nil) {
		return node
	}
	id := scalar(value)
	node = r.byID[id]
	delete(r.byID, id)
	return node
}

// productMeta holds the product meta tags of Open Graph, and those that Persian shops set for Torob.
type productMeta struct{ price, salePrice, currency, availability string }

// add takes the first value of each tag, and reports whether it knows the name.
func (m *productMeta) add(name, content string) bool {
	var field *string
	switch name {
	case "product:price:amount", "og:price:amount", "product_price":
		field = &m.price
	case "product:sale_price:amount":
		field = &m.salePrice
	case "product:price:currency", "og:price:currency":
		field = &m.currency
	case "product:availability", "og:availability", "availability":
		field = &m.availability
	default:
		return false
	}
	if *field == "" {
		*field = content
	}
	return true
}

func (m *productMeta) offer() offer {
	var o offer
	if !o.addPrice(m.salePrice, m.currency) {
		o.addPrice(m.price, m.currency)
	}
	o.addAvailability(m.availability)
	return o
}
