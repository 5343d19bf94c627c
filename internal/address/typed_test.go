package address

import (
	"slices"
	"strings"
	"testing"
	"unicode"
)

func TestPastedAddressesAreUnderstood(t *testing.T) {
	site := mustParse(t, "http://www.shop.ir/")
	for typed, want := range map[string]string{
		"  https://a.ir/x \r":                    "https://a.ir/x",
		"\u200f\u202bhttps://a.ir/\u200ex\u202c": "https://a.ir/x",
		"\ufeff\u00a0a.ir\u200b":                 "https://a.ir/",
		"shop.ir/x":                              "http://shop.ir/x",
		"WWW.Shop.ir":                            "http://www.shop.ir/",
		"//shop.ir/x":                            "http://shop.ir/x",
		"blog.shop.ir":                           "https://blog.shop.ir/",
		"shop.ir:8443/x":                         "https://shop.ir:8443/x",
		"/می\u200cشود":                           "http://www.shop.ir/%D9%85%DB%8C%E2%80%8C%D8%B4%D9%88%D8%AF",
		"/a b,c?to=https://b.ir":                 "http://www.shop.ir/a%20b,c?to=https://b.ir",
		"مثال.ایران":                             "https://xn--mgbh0fb.xn--mgba3a4f16a/",
		"localhost:8080":                         "https://localhost:8080/",
		"127.0.0.1:8080/x":                       "https://127.0.0.1:8080/x",
		"[::1]/x":                                "https://[::1]/x",
		`"https://a.ir/x"`:                       "https://a.ir/x",
		"«a.ir»":                                 "https://a.ir/",
	} {
		if got, err := ParseTyped(typed, site); err != nil || got.String() != want {
			t.Errorf("%q is %q, %v; want %q", typed, got, err, want)
		}
	}
}

func TestAPieceThatIsNoAddressIsNamedWithItsCause(t *testing.T) {
	for typed, cause := range map[string]string{
		"hello":                     "domain name",
		"not a url":                 "domain name",
		"سلام":                      "domain name",
		"2":                         "domain name",
		"1.5":                       "domain name",
		"about.html":                "domain name",
		"blog/post":                 "domain name",
		"ftp://x":                   "only http and https",
		"mailto:a@b.ir":             "only http and https",
		"info@shop.ir":              "user name",
		"https://":                  "host name",
		"/path":                     "needs a host",
		"https://a.ir/ http://b.ir": "several",
		"a.ir/x;www.b.ir":           "several",
	} {
		_, err := ParseTyped(typed, URL{})
		if err == nil || !strings.Contains(err.Error(), `"`+typed+`"`) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v, want the piece and %q", typed, err, cause)
		}
	}
}

func TestAnErrorIsShortAndSafeToPrint(t *testing.T) {
	for _, typed := range []string{"a.ir/\x1b[2J", "a.ir/x\tTitle", "a.ir/\xe1", "a.ir/" + strings.Repeat("x", 1<<20)} {
		_, err := ParseTyped(typed, URL{})
		if err == nil || len(err.Error()) > 300 || strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Errorf("%.20q: %q", typed, err)
		}
	}
}

func TestAListKeepsItsOrderAndCountsRepeatsOnce(t *testing.T) {
	site := mustParse(t, "https://a.ir/")
	got, err := ParseList(append(Split("\ufeff/b\r\n\r\n a.ir/a ،/c,,\u200f\r/b#x\nHTTPS://A.IR/a\n"), " ", "/d,e"), site)
	want := []URL{mustParse(t, "https://a.ir/b"), mustParse(t, "https://a.ir/a"), mustParse(t, "https://a.ir/c"), mustParse(t, "https://a.ir/d,e")}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if got, err := ParseList(Split("/a\nhello\n/b"), site); got != nil || err == nil {
		t.Errorf("a list with a bad piece gave %v, %v", got, err)
	}
}

func FuzzList(f *testing.F) {
	for _, text := range []string{"a.ir\r\n/کفش،https://مثال.ایران/%da%a9?x=1#y", "\u200f«shop.ir:81»,//[::1]", "/a b\u200c\n'/%'"} {
		f.Add(text)
	}
	site := mustParse(f, "http://shop.ir/")
	f.Fuzz(func(t *testing.T, text string) {
		urls, err := ParseList(Split(text), site)
		if err != nil && strings.ContainsFunc(err.Error(), unicode.IsControl) {
			t.Fatalf("the error is not safe to print: %q", err)
		}
		shown := make([]string, len(urls))
		for i, u := range urls {
			checkCanonical(t, u)
			shown[i] = u.Display()
		}
		if again, err := ParseList(shown, site); err != nil || !slices.Equal(again, urls) {
			t.Fatalf("%q pasted again is %v, %v", shown, again, err)
		}
	})
}
