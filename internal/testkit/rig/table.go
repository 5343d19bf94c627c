package rig

import (
	"path/filepath"
	"testing"

	"rasad/internal/table"
	"rasad/internal/table/sqlite"
)

func openTable(t testing.TB) table.Table {
	t.Helper()
	file, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "rasad.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	})
	return file
}
