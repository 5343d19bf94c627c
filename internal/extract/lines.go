package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// lineWriter collects text as a browser lays it out: white space collapses,
// and no line is empty or padded. Control characters are left out.
type lineWriter struct {
	out strings.Builder
	// gap is the separator owed before the next word: 0, ' ' or '\n'.
	gap byte
	// length counts the characters written, white space aside.
	length int
}

func (w *lineWriter) String() string { return w.out.String() }

func (w *lineWriter) endLine() { w.gap = '\n' }

func (w *lineWriter) write(s string) {
	start := 0
	for i := 0; i < len(s); {
		// Printable ASCII, and the bytes of characters that cannot be white space, pass at once.
		b := s[i]
		if b > ' ' && b < 0x7f || b >= utf8.RuneSelf && b != 0xc2 && (b < 0xe1 || b > 0xe3) {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if space := unicode.IsSpace(r); space || unicode.IsControl(r) {
			w.word(s[start:i])
			start = i + size
			if space && w.gap == 0 {
				w.gap = ' '
			}
		}
		i += size
	}
	w.word(s[start:])
}

// writeLines is write for preformatted text, whose line ends count.
func (w *lineWriter) writeLines(s string) {
	for {
		end := strings.IndexAny(s, "\r\n")
		if end < 0 {
			w.write(s)
			return
		}
		w.write(s[:end])
		w.endLine()
		s = s[end+1:]
	}
}

func (w *lineWriter) word(s string) {
	if s == "" {
		return
	}
	if w.gap != 0 && w.out.Len() > 0 {
		w.out.WriteByte(w.gap)
	}
	w.gap = 0
	w.out.WriteString(s)
	w.length += utf8.RuneCountInString(s)
}
