package text

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// class is a set of facts about a character.
type class uint16

const (
	space          class = 1 << iota // white space or a half-space
	dropped                          // invisible, or an optional vowel mark
	replaced                         // foldRune gives another character
	mayNeedNFKC                      // NFKC may change it, or join it to the one before
	groupSeparator                   // may part the thousands of a number
	letter                           // part of a word: a letter, digit or mark
	arabicLetter
	ideograph // a word by itself
	cased     // has a lower-case form
)

func (c class) is(oneOf class) bool { return c&oneOf != 0 }

// commonClasses holds the one- and two-byte characters, which include Latin and Persian.
var commonClasses = func() (table [0x800]class) {
	for r := range table {
		table[r] = computeClass(rune(r))
	}
	return table
}()

func classify(r rune) class {
	if uint32(r) < uint32(len(commonClasses)) {
		return commonClasses[r]
	}
	return computeClass(r)
}

func computeClass(r rune) class {
	switch {
	case r == '\u200c' || unicode.IsSpace(r):
		return space
	case r >= '\u0653' && r <= '\u0655': // Madda and hamza compose with some letters first.
		return dropped | mayNeedNFKC
	case isDropped(r):
		return dropped
	case r == ',' || r == '٬' || r == '،':
		return groupSeparator
	}
	var c class
	if foldRune(r) != r {
		c |= replaced
	}
	if !survivesNFKC(r) {
		c |= mayNeedNFKC
	}
	if lower(r) != r {
		c |= cased
	}
	switch isLetter := unicode.IsLetter(r); {
	case isLetter && r >= 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
		c |= ideograph
	case isLetter && unicode.Is(unicode.Arabic, r):
		c |= letter | arabicLetter
	case isLetter || unicode.IsNumber(r) || unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		c |= letter
	}
	return c
}

func survivesNFKC(r rune) bool {
	var buf [utf8.UTFMax]byte
	p := norm.NFKC.Properties(utf8.AppendRune(buf[:0], r))
	return r != utf8.RuneError && p.BoundaryBefore() && (p.Decomposition() == nil || norm.NFKC.IsNormalString(string(r)))
}

func isDropped(r rune) bool {
	switch r {
	case '\u0640', '\u0670', '\u00ad', '\u200b', '\u200d', '\u2060', '\ufeff':
		return true
	}
	return r >= '\u064b' && r <= '\u065f' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}

// foldRune maps what an Arabic keyboard types to Persian, and numerals to ASCII.
func foldRune(r rune) rune {
	switch {
	case r >= '۰' && r <= '۹':
		return '0' + r - '۰'
	case r >= '٠' && r <= '٩':
		return '0' + r - '٠'
	}
	switch r {
	case 'ي', 'ى':
		return 'ی'
	case 'ك':
		return 'ک'
	case 'ۀ', 'ة':
		return 'ه'
	case 'أ', 'إ':
		return 'ا'
	case '٫':
		return '.'
	case '٪':
		return '%'
	}
	return r
}

// lower goes by way of upper case, so that Greek's two small sigmas are one.
func lower(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }

// appendFolded appends s with its characters folded or dropped and its white
// space collapsed and trimmed, and returns the classes that it met. It gives
// up at the first character of class stop.
func appendFolded(dst []byte, s string, stop class) ([]byte, class) {
	const special = space | dropped | replaced | mayNeedNFKC
	var seen class
	start := len(dst)
	run := 0 // s[run:i] needs no change and is yet to be copied.
	for i, r := range s {
		c := classify(r)
		seen |= c
		if !c.is(special) || r == ' ' && i > run && s[i-1] != ' ' {
			continue
		}
		if c.is(stop) {
			return dst, seen
		}
		dst = append(dst, s[run:i]...)
		run = i + utf8.RuneLen(r)
		switch {
		case c.is(space):
			if len(dst) > start && dst[len(dst)-1] != ' ' {
				dst = append(dst, ' ')
			}
		case !c.is(dropped):
			dst = utf8.AppendRune(dst, foldRune(r))
		}
	}
	dst = append(dst, s[run:]...)
	if len(dst) > start && dst[len(dst)-1] == ' ' {
		dst = dst[:len(dst)-1]
	}
	return dst, seen
}

func classOfFirst(b []byte) class {
	if len(b) == 0 {
		return 0
	}
	r, _ := utf8.DecodeRune(b)
	return classify(r)
}

func classOfLast(b []byte) class {
	if len(b) == 0 {
		return 0
	}
	r, _ := utf8.DecodeLastRune(b)
	return classify(r)
}
