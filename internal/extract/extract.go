// Package extract reads what a page says: its text without layout noise, its
// title, description and links.
package extract

import (
	"bytes"
	"net/http"
	"strings"

	"rasad/internal/address"
	"rasad/internal/charset"
	"rasad/internal/monitor"
	"rasad/internal/seo"
	"rasad/internal/text"
)

// Revision grows whenever a release reads the same page differently, so that
// our own changes are not reported as the customer's.
const Revision = 1

// Input is a response to read.
type Input struct {
	Body []byte
	// ContentType is the response's header. When empty, the body decides.
	ContentType string
	// URL is the final address. When zero, relative links are internal and kept as written.
	URL   address.URL
	Rules Selection
}

// Page reads an HTML or plain-text body. The result shares no memory with it.
//
// The only error is SelectorUnmatched, and it comes with the Content all the
// same, complete but for its Text.
func Page(in Input) (monitor.Content, error) {
	body := charset.Decode(in.Body, in.ContentType)
	doc := plainDocument
	if isHTML(body, in.ContentType) {
		doc = parse
	}
	root := doc(body)

	found := survey(root)
	base := found.baseAddress(in.URL)
	page := newOutline(root)
	content := monitor.Content{
		Title:       found.title,
		Description: found.description,
		Links:       sortLinks(found.hrefs, in.URL, base),
		Signals:     seo.Read(root, in.URL),
	}
	if page.boxes[0].length <= shellLength && showNoscripts(found.noscripts) {
		page = newOutline(root)
	}
	var err error
	content.Text, err = in.Rules.read(page)
	content.Fingerprint = text.Fingerprint(content.Title, content.Description, content.Text)
	return content, err
}

func isHTML(body []byte, contentType string) bool {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	if mediaType = strings.TrimSpace(mediaType); mediaType != "" {
		return mediaType != "text/plain"
	}
	return bytes.Contains(body, []byte("</")) || strings.HasPrefix(http.DetectContentType(body), "text/html")
}
