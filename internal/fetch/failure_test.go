package fetch_test

import (
	"testing"
	"time"

	"rasad/internal/fetch"
)

func TestRetryAfterIsSecondsOrADateAndADayAtMost(t *testing.T) {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"": 0, "soon": 0, "-5": 0, "120": 2 * time.Minute, "99999999999999999999999": 24 * time.Hour,
		"Tue, 10 Mar 2026 12:10:00 GMT": 10 * time.Minute, "Tue, 10 Mar 2026 11:00:00 GMT": 0,
	} {
		if got := fetch.RetryAfter(value, now); got != want {
			t.Errorf("%q is %v, want %v", value, got, want)
		}
	}
}
