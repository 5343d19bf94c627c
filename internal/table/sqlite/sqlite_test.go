package sqlite_test

import (
	"path/filepath"
	"testing"

	"rasad/internal/table"
	"rasad/internal/table/sqlite"
	"rasad/internal/table/tabletest"
)

func open(tb testing.TB, path string) *sqlite.Table {
	tb.Helper()
	db, err := sqlite.Open(tb.Context(), path)
	must(tb, err)
	tb.Cleanup(func() { must(tb, db.Close()) })
	return db
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func tempFile(tb testing.TB) string { return filepath.Join(tb.TempDir(), "rasad.db") }

func TestConformance(t *testing.T) {
	tabletest.Run(t, func(t *testing.T) table.Table { return open(t, tempFile(t)) })
}
