// Package address parses web addresses and gives each page one spelling.
package address

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// URL is an absolute http(s) address in canonical form. Two URLs name the
// same page exactly when they are equal. The zero value is no address.
type URL struct {
	scheme, host, target string
}

// Parse reads an absolute http(s) address.
func Parse(raw string) (URL, error) {
	return fromParser(whatwg.Parse(raw))
}

// Resolve reads ref as a browser would on the page at u.
func (u URL) Resolve(ref string) (URL, error) {
	if u.IsZero() {
		return Parse(ref)
	}
	return fromParser(whatwg.ParseRef(u.String(), ref))
}

func fromParser(parsed *whatwg.Url, err error) (URL, error) {
	if err != nil {
		return URL{}, fmt.Errorf("not a web address: %w", err)
	}
	if s := parsed.Scheme(); s != "http" && s != "https" {
		return URL{}, fmt.Errorf("scheme %q is not http or https", s)
	}
	return URL{parsed.Scheme(), parsed.Host(), parsed.Pathname() + parsed.Search()}, nil
}

// IsZero reports whether u is no address.
func (u URL) IsZero() bool { return u.scheme == "" }

// String returns the canonical, percent-encoded form.
func (u URL) String() string {
	if u.IsZero() {
		return ""
	}
	return u.scheme + "://" + u.host + u.target
}

// Display returns the form that people read. It parses back to u.
func (u URL) Display() string { return u.String() }

// ID returns the page id: 16 hex digits derived from the canonical form.
func (u URL) ID() string {
	sum := sha256.Sum256([]byte(u.String()))
	return hex.EncodeToString(sum[:8])
}

// Scheme returns "http" or "https".
func (u URL) Scheme() string { return u.scheme }

// Host returns the host, with its port unless that is the scheme's default.
func (u URL) Host() string { return u.host }

// Path returns the percent-encoded path, without the query.
func (u URL) Path() string {
	path, _, _ := strings.Cut(u.target, "?")
	return path
}

// Site returns what all addresses of one site share: host and port, without "www.".
func (u URL) Site() string { return strings.TrimPrefix(u.host, "www.") }

// Root returns the home page of u's host.
func (u URL) Root() URL { return URL{u.scheme, u.host, "/"} }

// MarshalText implements encoding.TextMarshaler.
func (u URL) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *URL) UnmarshalText(text []byte) (err error) {
	*u = URL{}
	if len(text) > 0 {
		*u, err = Parse(string(text))
	}
	return err
}
