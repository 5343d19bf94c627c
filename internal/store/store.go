// Package store lays Rasad's records out in one table. keys.go is the map.
//
// A method that takes a function calls it on fresh records each time it loses
// a race, so that function must have no other effect.
package store

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"rasad/internal/table"
)

// Store reads and writes every record.
type Store struct {
	table    table.Table
	codec    *compressor
	logTurns [64]sync.Mutex
}

// New returns a store on t.
func New(t table.Table) *Store { return &Store{table: t, codec: newCompressor()} }

// ErrStale means that a record changed after it was read, and nothing was written.
var ErrStale = errors.New("store: the record changed since it was read")

// write applies writes, and reports a failed condition as ErrStale.
func (s *Store) write(ctx context.Context, writes ...table.Write) error {
	err := s.table.Write(ctx, writes...)
	if table.IsConditionFailure(err) {
		return ErrStale
	}
	return err
}

// Retry runs attempt, which reads and then writes, until it stops returning ErrStale.
func Retry(ctx context.Context, attempt func() error) error {
	const attempts, step, longest = 100, 2 * time.Millisecond, 200 * time.Millisecond
	for n := range attempts {
		if err := attempt(); !errors.Is(err, ErrStale) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(min(step*time.Duration(n+1), longest))):
		}
	}
	return fmt.Errorf("lost %d races in a row: %w", attempts, ErrStale)
}

// update applies edit to the record at key, which starts as T's zero value if absent.
func update[T any](ctx context.Context, s *Store, key table.Key, edit func(*T) error) (T, error) {
	var result T
	err := Retry(ctx, func() error {
		stored, err := get[T](ctx, s, key)
		if err != nil {
			return err
		}
		if err := edit(&stored.value); err != nil {
			return err
		}
		result = stored.value
		return s.write(ctx, stored.save())
	})
	return result, err
}
