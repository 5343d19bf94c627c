package store

import (
	"context"
	"time"
)

// PassKind says what a pass is for.
type PassKind string

// The kinds of pass.
const (
	SessionPass PassKind = "session"
	LinkPass    PassKind = "signin"
)

// Pass stands in for an API key until it expires. It is found by the hash of its token.
type Pass struct {
	Key     string    `json:"key"`
	Expires time.Time `json:"expires"`
}

// CreatePass stores a pass, which the table may drop once it has expired.
func (s *Store) CreatePass(ctx context.Context, org string, kind PassKind, hash string, pass Pass) error {
	w := put(passKey(org, kind, hash), pass)
	w.Item.Expires = pass.Expires
	return s.write(ctx, w)
}

// Pass returns a pass, expired or not.
func (s *Store) Pass(ctx context.Context, org string, kind PassKind, hash string) (Pass, error) {
	pass, err := require[Pass](ctx, s, passKey(org, kind, hash), "pass")
	return pass.value, err
}

// TakePass removes a pass and returns it. Of racing callers, only one finds it.
func (s *Store) TakePass(ctx context.Context, org string, kind PassKind, hash string) (Pass, error) {
	var pass record[Pass]
	err := Retry(ctx, func() (err error) {
		if pass, err = require[Pass](ctx, s, passKey(org, kind, hash), "pass"); err != nil {
			return err
		}
		return s.write(ctx, pass.remove())
	})
	return pass.value, err
}
