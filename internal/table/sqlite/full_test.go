//go:build linux || darwin

package sqlite_test

import (
	"syscall"
	"testing"

	"rasad/internal/table"
)

// A limit on file size stands in for a full disk: both make a write fail half way.
func TestAFullDiskLosesNothingAndWritingResumes(t *testing.T) {
	path := tempFile(t)
	db := open(t, path)
	pair := func(n int) error {
		return db.Write(t.Context(), table.Put(table.Item{Key: key(2 * n), Blob: make([]byte, 100_000)}), table.Put(table.Item{Key: key(2*n + 1)}))
	}
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: before.Max}))
	written := 0
	for written < 100 && pair(written) == nil {
		written++
	}
	readable := count(t, db)
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))

	if written == 0 || written == 100 || readable != 2*written {
		t.Fatalf("%d pairs were acknowledged, and %d items are readable", written, readable)
	}
	must(t, pair(written))
	if got := count(t, open(t, path)); got != 2*written+2 {
		t.Errorf("%d items, want %d", got, 2*written+2)
	}
}
