package store

import (
	"context"

	"rasad/internal/monitor"
)

// Trend caches the counts of a site's finished days, whose events no longer change.
type Trend struct {
	// Timezone is the one that the days were cut in.
	Timezone string `json:"timezone"`
	// Days maps each day, as YYYY-MM-DD, to its edits by band.
	Days map[string]map[monitor.Band]int `json:"days"`
}

// Trend returns a site's cached counts, which may be none.
func (s *Store) Trend(ctx context.Context, site monitor.Site) (Trend, error) {
	trend, err := get[Trend](ctx, s, trendKey(site))
	return trend.value, err
}

// SaveTrend replaces a site's cached counts. Racing writers agree on every day that both hold.
func (s *Store) SaveTrend(ctx context.Context, site monitor.Site, trend Trend) error {
	return s.write(ctx, put(trendKey(site), trend))
}
