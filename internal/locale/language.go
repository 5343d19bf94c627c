// Package locale puts labels, numbers and dates into Persian or English.
package locale

import (
	"strconv"
	"strings"

	"rasad/internal/monitor"
)

// Language is a language that Rasad speaks. Any value but Persian reads as English.
type Language string

// The languages.
const (
	Persian Language = "fa"
	English Language = "en"
)

// Parse returns the language of a tag such as "fa" or "en-GB".
func Parse(tag string) (Language, error) {
	if l, ok := match(tag); ok {
		return l, nil
	}
	return "", monitor.Errorf(monitor.InvalidInput, "unknown language %.60q: use fa or en", tag)
}

func match(tag string) (Language, bool) {
	primary := strings.ToLower(strings.TrimSpace(tag))
	if i := strings.IndexAny(primary, "-_"); i >= 0 {
		primary = primary[:i]
	}
	l := Language(primary)
	return l, l == Persian || l == English
}

// Negotiate returns the language that an Accept-Language header likes best, or
// fallback when it asks for neither. A malformed entry spoils only itself.
func Negotiate(acceptLanguage string, fallback Language) Language {
	best, bestWeight := fallback, 0.0
	for entry := range strings.SplitSeq(acceptLanguage, ",") {
		tag, param, _ := strings.Cut(entry, ";")
		l, known := match(tag)
		if strings.TrimSpace(tag) == "*" {
			l, known = fallback, true
		}
		if w := weight(param); known && w > bestWeight {
			best, bestWeight = l, w
		}
	}
	return best
}

func weight(param string) float64 {
	q, given := strings.CutPrefix(strings.ToLower(strings.TrimSpace(param)), "q=")
	if !given {
		return 1
	}
	w, err := strconv.ParseFloat(q, 64)
	if err != nil {
		return 0
	}
	return min(w, 1)
}

// Dir returns the writing direction, as HTML's dir attribute has it.
func (l Language) Dir() string { return Phrase{Fa: "rtl", En: "ltr"}.In(l) }

// Digits returns s with its ASCII digits in the language's own.
func (l Language) Digits(s string) string {
	if l != Persian {
		return s
	}
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return '۰' + r - '0'
		}
		return r
	}, s)
}

// Number returns n with thousands separators: 1,200 or ۱٬۲۰۰.
func (l Language) Number(n int) string {
	separator := Phrase{Fa: "٬", En: ","}.In(l)
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + separator + s[i:]
	}
	return l.Digits(s)
}
