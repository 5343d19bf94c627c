package demo_test

import (
	"strings"
	"testing"

	"rasad/internal/demo"
)

func TestTheDemoShowsEachEditAndNoNoise(t *testing.T) {
	var out strings.Builder
	if err := demo.Run(t.Context(), demo.Options{Dir: t.TempDir()}, &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"8 pages checked, 0 new versions, 0 events",
		"MINOR_CHANGE", "MAJOR_CHANGE", "TITLE_CHANGED", "META_CHANGED", "PAGE_DOWN", "PRICE_CHANGED: 480000", "noindex",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the demo does not show %q:\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "/blog/") {
		t.Errorf("the retyped article raised an event:\n%s", &out)
	}
}
