package fetch

import (
	"bytes"
	"net/http"
	"strings"

	"rasad/internal/address"
	"rasad/internal/monitor"
)

const sniffSize = 2 << 10

// CheckBody says why a body is not a page worth reading: it is empty, is not
// HTML or plain text, or is a browser check. contentType may be empty.
func CheckBody(body []byte, contentType string) *monitor.Error {
	return checkBody(body, http.Header{"Content-Type": {contentType}})
}

func checkBody(body []byte, header http.Header) *monitor.Error {
	contentType := header.Get("Content-Type")
	if failure := checkType(contentType); failure != nil {
		return failure
	}
	switch {
	case isBinary(body[:min(len(body), sniffSize)], contentType):
		return monitor.Errorf(NotText, "the content is binary, not HTML or plain text")
	case isBlank(body):
		return monitor.Errorf(EmptyBody, "the page is empty")
	case isBrowserCheck(body, header):
		return browserCheckFailure()
	}
	return nil
}

// checkType refuses the media types that are surely no page. A vague one is left to the bytes.
func checkType(contentType string) *monitor.Error {
	mediaType := contentType
	if end := strings.IndexAny(mediaType, ";, "); end >= 0 {
		mediaType = mediaType[:end]
	}
	switch mediaType = strings.ToLower(mediaType); mediaType {
	case "text/html", "application/xhtml+xml", "text/plain",
		"application/octet-stream", "binary/octet-stream", "application/unknown", "unknown/unknown", "*/*":
		return nil
	}
	if !strings.Contains(mediaType, "/") {
		return nil
	}
	return monitor.Errorf(NotText, "the content type is %s, not HTML or plain text", address.Quote(mediaType))
}

// isBinary goes by the share of control bytes, so that a stray NUL does not condemn a page.
func isBinary(head []byte, contentType string) bool {
	if bytes.HasPrefix(head, []byte("%PDF-")) {
		return true
	}
	var nuls, controls int
	for _, c := range head {
		switch {
		case c >= ' ' || '\t' <= c && c <= '\r' || c == '\x1b':
		case c == 0:
			nuls++
		default:
			controls++
		}
	}
	if nuls+controls == 0 || isWide(head, contentType) {
		return false
	}
	sniffed := http.DetectContentType(head)
	if sniffed != "application/octet-stream" && !strings.HasPrefix(sniffed, "text/") {
		return true // It has the signature of an image, an archive or the like.
	}
	isMarkup := bytes.HasPrefix(bytes.TrimLeft(trimStart(head), "\x00"), []byte("<")) || bytes.Contains(head, []byte("</"))
	if !isMarkup { // Browsers skip NULs in markup.
		controls += nuls
	}
	return controls > 2 && controls > len(head)/25
}

// isWide reports whether text is in UTF-16, or in UTF-32 with its mark.
func isWide(head []byte, contentType string) bool {
	if hasUTF16Mark(bytes.TrimPrefix(head, []byte("\x00\x00"))) || strings.Contains(strings.ToLower(contentType), "utf-16") {
		return true
	}
	// Without a mark, it starts with ASCII that has a NUL beside each character.
	const proof = 8
	if len(head) < proof {
		return false
	}
	for i := 0; i < proof; i += 2 {
		if head[i] != 0 && head[i+1] != 0 || (head[i] == 0) != (head[0] == 0) || head[i]|head[i+1] < '\t' {
			return false
		}
	}
	return true
}

func hasUTF16Mark(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
}

func isBlank(body []byte) bool {
	if hasUTF16Mark(body) {
		return len(bytes.TrimLeft(body[2:], "\x00 \t\r\n")) == 0
	}
	return len(trimStart(body)) == 0
}

func trimStart(body []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(body, []byte("\ufeff")), " \t\r\n\f")
}

// startsAsDocument reports whether body opens as a whole HTML or XML document does.
func startsAsDocument(body []byte) bool {
	body = trimStart(body)
	start := string(bytes.ToLower(body[:min(len(body), len("<!doctype"))]))
	return start == "<!doctype" || strings.HasPrefix(start, "<html") || strings.HasPrefix(start, "<?xml")
}
