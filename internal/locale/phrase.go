package locale

import "fmt"

// Phrase is one text in both languages.
type Phrase struct{ Fa, En string }

// In returns the text in the given language.
func (p Phrase) In(l Language) string {
	if l == Persian {
		return p.Fa
	}
	return p.En
}

// Format uses the text as a format for fmt.Sprintf. An int under a plain %d or
// %v is written as a Number, and a Phrase among the arguments is put In the
// same language. Strings stay as they are, since they may be addresses.
func (p Phrase) Format(l Language, args ...any) string {
	local := make([]any, len(args))
	for i, arg := range args {
		switch v := arg.(type) {
		case int:
			local[i] = number{v, l}
		case Phrase:
			local[i] = v.In(l)
		default:
			local[i] = arg
		}
	}
	return fmt.Sprintf(p.In(l), local...)
}

type number struct {
	n        int
	language Language
}

// Format implements fmt.Formatter.
func (n number) Format(state fmt.State, verb rune) {
	if format := fmt.FormatString(state, verb); format == "%d" || format == "%v" {
		_, _ = fmt.Fprint(state, n.language.Number(n.n))
	} else {
		_, _ = fmt.Fprint(state, n.language.Digits(fmt.Sprintf(format, n.n)))
	}
}
