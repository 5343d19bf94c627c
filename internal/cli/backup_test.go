package cli_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAnExportMovesByFileOrPipeAndAnEmptyOneReplacesNothing(t *testing.T) {
	from, byFile, byPipe := newShell(t), newShell(t), newShell(t)
	from.ok("admin", "create-org", "--name", "باران", "--plan", "pro")
	file := filepath.Join(t.TempDir(), "backup.jsonl")
	from.ok("admin", "export", file)
	_, stderr := byFile.run(1, "admin", "export", file)
	shows(t, stderr, "no organisation", "--data")

	byFile.ok("admin", "import", file)
	byPipe.stdin = from.ok("admin", "export")
	byPipe.ok("admin", "import")
	for _, s := range []*shell{byFile, byPipe} {
		shows(t, s.ok("admin", "list-orgs"), "باران")
	}
	if left, err := os.ReadDir(filepath.Dir(file)); len(left) != 1 {
		t.Errorf("beside the export lie %v, %v", left, err)
	}
}
