package extract

import (
	"slices"
	"strings"
	"unicode"
)

var (
	currencies  = strings.Fields("$ € £ ¥ ₹ ₺ ₽ ﷼ تومان تومن ریال ريال درهم دلار یورو USD EUR GBP AED IRR IRT")
	stockLabels = keys(`in stock, out of stock, sold out, unavailable, preorder, backorder, add to cart, add to bag, add to basket,
		ناموجود, موجود در انبار, در انبار, موجود است, موجود نیست, موجود نمی, موجود شد, موجودی, پیش خرید, پیش فروش, افزودن به سبد`)
)

// hasOffer reports whether the box has a price or a stock label.
func (l *layout) hasOffer(i int) bool {
	if l.facts[i].within.has(isOffer) {
		return true
	}
	at, _ := slices.BinarySearch(l.offers, l.boxes[i].from)
	return at < len(l.offers) && l.offers[at] < l.boxes[i].to
}

func (l *layout) isOfferBefore(i int) bool { return len(l.offers) > 0 && l.offers[0] < l.boxes[i].from }

// findOffers returns an offset within each line that reads as a price or a
// stock label. Only short lines count: a headline that names a sum sells nothing.
func findOffers(text string) []int {
	const longestLine = 4 * phrase // bytes
	var offers []int
	at := 0
	for line := range strings.Lines(text) {
		if len(line) <= longestLine {
			if i := indexOffer(line); i >= 0 {
				offers = append(offers, at+i)
			}
		}
		at += len(line)
	}
	return offers
}

func indexOffer(line string) int {
	if digit := strings.IndexFunc(line, unicode.IsDigit); digit >= 0 && containsAny(line, currencies) {
		return digit
	}
	if k := key(line); k == "موجود" || containsAny(k, stockLabels) {
		return len(strings.TrimSpace(line)) - 1
	}
	return -1
}
