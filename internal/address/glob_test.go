package address

import (
	"strings"
	"testing"
)

func TestAGlobMatchesWholePaths(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"", "/ /a/b", ""},
		{"/", "/ /?a=1", "/a"},
		{"/blog/*", "/blog/ /blog/a /blog/a/b/?x=1 /blog/%0A%FF", "/blog /Blog/a /x/blog/a"},
		{"blog/**", "/blog/a/b", "/a"},
		{"*.html", "/a/b.html", "/ahtml /a.html/"},
		{"/کفش/*", "/کفش/a /%da%a9%d9%81%d8%b4/a", "/کیف/a"},
		{"/%da%a9%d9%81%D8%B4/?", "/کفش/ن", "/کفش/ /کفش/نو"},
		{"/p[0-9][!a]", "/p1b", "/p1a /pxb"},
		{"/a%2A(b)+", "/a*(b)+", "/ax(b)+"},
	} {
		glob, err := ParseGlob(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		for want, paths := range map[bool]string{true: c.matches, false: c.misses} {
			for path := range strings.FieldsSeq(paths) {
				if glob.Match(mustParse(t, "https://a.ir"+path)) != want {
					t.Errorf("%q on %q is not %v", c.pattern, path, want)
				}
			}
		}
	}
}

func TestABadGlobIsRefused(t *testing.T) {
	for _, pattern := range []string{"/a[", "/[]", "/[!]", "/[z-a]", "https://a.ir/*", strings.Repeat("/*", MaxLength)} {
		if _, err := ParseGlob(pattern); err == nil {
			t.Errorf("%.20q was accepted", pattern)
		}
	}
}
