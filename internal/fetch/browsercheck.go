package fetch

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"

	"rasad/internal/monitor"
)

// A browser check is small and has little to say. These bounds clear nearly
// every real page at the cost of one count of its bytes.
const (
	maxBrowserCheckSize = 128 << 10
	maxBrowserCheckTags = 400
	maxBrowserCheckText = 1000 // characters, when a vendor's code is there
	maxWaitingText      = 300  // characters, when only the wording gives it away
)

var (
	// checkCode is found in the scripts and attributes of a check itself, never
	// in the background scripts that the same vendors add to ordinary pages.
	checkCode = []string{
		"_cf_chl_opt", "cf-browser-verification", "/orchestrate/chl_page/", // Cloudflare
		"__arcsjs",                             // ArvanCloud
		"/.well-known/ddos-guard/js-challenge", // DDoS-Guard
		"sucuri_cloudproxy_js",                 // Sucuri
		"window.gokuProps",                     // AWS WAF
		".captcha-delivery.com/",               // DataDome
		"/.well-known/sgcaptcha/",              // SiteGround
		"slowAES.decrypt",                      // nginx's testcookie module
	}
	checkTitles = []string{
		"just a moment", "one moment, please", "checking your browser", "attention required! | cloudflare",
		"ddos-guard", "vercel security checkpoint",
	}
	// waitingWords mark a check only on a page that reloads itself or gets a check's cookie.
	waitingWords = []string{"در حال انتقال", "transferring to the website", "checking your browser"}
)

func browserCheckFailure() *monitor.Error {
	return monitor.Errorf(BrowserCheck, "the site's CDN or firewall showed a browser check instead of the page; allow the user agent %s there", Agent)
}

func announcesBrowserCheck(header http.Header) bool {
	for _, name := range []string{"Cf-Mitigated", "X-Amzn-Waf-Action", "X-Vercel-Mitigated"} {
		if value := header.Get(name); strings.EqualFold(value, "challenge") || strings.EqualFold(value, "captcha") {
			return true
		}
	}
	return false
}

func isBrowserCheck(body []byte, header http.Header) bool {
	if len(body) > maxBrowserCheckSize || bytes.Count(body, []byte("<")) > maxBrowserCheckTags {
		return false
	}
	page, bare := outlineOf(body)
	if !bare {
		return false
	}
	if containsAny(string(page.code), checkCode) {
		return true
	}
	if utf8.RuneCount(page.text) > maxWaitingText {
		return false
	}
	if slices.Contains(checkTitles, strings.TrimRight(fold(page.title), ". ")) {
		return true
	}
	admitsOnReturn := bytes.Contains(page.code, []byte("location.reload")) || containsAny(strings.Join(header.Values("Set-Cookie"), " "), checkCode)
	return admitsOnReturn && containsAny(fold(page.text), waitingWords)
}

// outline parts what a visitor reads from what a browser runs, so that an
// article which quotes a check is not taken for one.
type outline struct {
	title, text, code []byte
}

// outlineOf stops, and reports false, at the first sign of a real page: an article, a menu or much text.
func outlineOf(body []byte) (page outline, bare bool) {
	tokens := html.NewTokenizer(bytes.NewReader(body))
	inside := ""
	for {
		switch tokens.Next() {
		case html.ErrorToken:
			return page, true
		case html.StartTagToken, html.SelfClosingTagToken:
			if inside = page.open(tokens); inside == "article" || inside == "nav" {
				return page, false
			}
		case html.TextToken:
			if page.add(inside, tokens); utf8.RuneCount(page.text) > maxBrowserCheckText {
				return page, false
			}
		default:
			inside = ""
		}
	}
}

// open notes the attributes that make a browser act, and returns the element's name.
func (o *outline) open(tokens *html.Tokenizer) string {
	rawName, more := tokens.TagName()
	name := string(rawName)
	for more {
		var key, value []byte
		key, value, more = tokens.TagAttr()
		switch string(key) {
		case "src", "action", "class", "onload":
			o.code = append(o.code, value...)
		case "content":
			if len(value) > 0 && '0' <= value[0] && value[0] <= '9' { // a refresh, as in "0;url=..."
				o.code = append(o.code, value...)
			}
		case "type":
			if name == "script" && bytes.Contains(value, []byte("json")) {
				name = "data script"
			}
		}
	}
	return name
}

func (o *outline) add(inside string, tokens *html.Tokenizer) {
	switch inside {
	case "style", "data script":
	case "script", "noscript":
		o.code = append(o.code, tokens.Raw()...)
	case "title":
		if o.title == nil {
			o.title = bytes.Clone(tokens.Text())
		}
	default:
		for word := range bytes.FieldsSeq(tokens.Text()) {
			o.text = append(append(o.text, word...), ' ')
		}
	}
}

// fold undoes letter case, spacing and Arabic presentation forms.
func fold(text []byte) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(string(text)))), " ")
}

func containsAny(text string, needles []string) bool {
	return slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
}
