package extract

import (
	"strings"

	"rasad/internal/address"
	"rasad/internal/monitor"
)

// sortLinks resolves hrefs against base and files each distinct address under its kind.
func sortLinks(hrefs []string, page, base address.URL) monitor.Links {
	if page.IsZero() {
		page = base
	}
	var links monitor.Links
	site := page.Site()
	seen := make(map[string]struct{}, len(hrefs))
	add := func(list *[]string, link string) {
		if _, repeat := seen[link]; !repeat {
			seen[link] = struct{}{}
			*list = append(*list, link)
		}
	}
	for _, href := range hrefs {
		href = strings.TrimSpace(href)
		ref, _, _ := strings.Cut(href, "#")
		scheme := schemeOf(ref)
		if ref == "" || !isWebScheme(scheme) || isCloudflareLink(ref) {
			continue
		}
		if base.IsZero() && scheme == "" {
			if !strings.HasPrefix(ref, "//") {
				add(&links.Internal, ref)
				continue
			}
			ref = "https:" + ref
		}
		switch target, err := base.Resolve(ref); {
		case err != nil:
			add(&links.Invalid, label(href))
		case target.Site() == site:
			add(&links.Internal, target.String())
		default:
			add(&links.External, target.String())
		}
	}
	return links
}

// schemeOf returns the scheme that ref begins with, or "" when it is relative.
func schemeOf(ref string) string {
	for i := range len(ref) {
		switch b := ref[i]; {
		case b == ':':
			return ref[:i]
		case !isLetter(b) && (i == 0 || strings.IndexByte("0123456789+-.", b) < 0):
			return ""
		}
	}
	return ""
}

func isWebScheme(scheme string) bool {
	return scheme == "" || strings.EqualFold(scheme, "https") || strings.EqualFold(scheme, "http")
}
