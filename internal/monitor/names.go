package monitor

import (
	"crypto/rand"
	"slices"
	"strings"
)

// NewID returns a random id such as "site_k3v6…", of lower-case letters and digits after the prefix.
func NewID(prefix string) string {
	return prefix + "_" + strings.ToLower(rand.Text()[:16])
}

// oneOf returns name as a member of known, or an error that lists the choices.
func oneOf[T ~string](what, name string, known []T) (T, error) {
	if slices.Contains(known, T(name)) {
		return T(name), nil
	}
	choices := make([]string, len(known))
	for i, k := range known {
		choices[i] = string(k)
	}
	return "", Errorf(InvalidInput, "unknown %s %.60q: use one of %s", what, name, strings.Join(choices, ", "))
}
