package monitor

// Clip returns the first limit characters of s.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for i := range s {
		if limit == 0 {
			return s[:i]
		}
		limit--
	}
	return s
}

// Shorten is Clip with an ellipsis as the last character, if it cut anything.
func Shorten(s string, limit int) string {
	if Clip(s, limit) == s {
		return s
	}
	return Clip(s, limit-1) + "…"
}
