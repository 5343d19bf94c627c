package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// Audit is what a site's own checks last found.
type Audit struct {
	revision int64
	// CheckedAt is the time of the last check, and Due that of its job.
	CheckedAt time.Time `json:"checked_at"`
	Due       time.Time `json:"due"`
	// Robots names the list of robots.txt rules; empty means never read.
	Robots string `json:"robots,omitempty"`
	// Sitemap names the list of addresses. SitemapGaps is the digest of what could not be read at SitemapAt.
	Sitemap     string    `json:"sitemap,omitempty"`
	SitemapGaps string    `json:"sitemap_gaps,omitempty"`
	SitemapAt   time.Time `json:"sitemap_at,omitzero"`
	// CertificateExpires is of the certificate last seen, and WarnedDays the last warning given for it.
	CertificateExpires time.Time `json:"certificate_expires,omitzero"`
	WarnedDays         int       `json:"warned_days,omitempty"`
}

// Audit returns what a site's own checks last found.
func (s *Store) Audit(ctx context.Context, site monitor.Site) (Audit, error) {
	a, err := get[Audit](ctx, s, auditKey(site))
	a.value.revision = a.revision
	return a.value, err
}

// RecordAudit replaces old with next and files the occurrences, in one
// transaction. It returns ErrStale if old is no longer what is stored.
func (s *Store) RecordAudit(ctx context.Context, org monitor.Org, site monitor.Site, old, next Audit, occurrences []monitor.Occurrence, now func() time.Time) error {
	writes := []table.Write{record[Audit]{auditKey(site), old.revision, next}.save()}
	// Only the latest lists are kept: the events say what changed.
	for _, names := range [][2]string{{old.Robots, next.Robots}, {old.Sitemap, next.Sitemap}} {
		if names[0] == "" || names[0] == names[1] {
			continue
		}
		for part, err := range records[bodyPart](ctx, s, table.Prefixed(bodyShelf.of(site), names[0]+"#")) {
			if err != nil {
				return err
			}
			if len(writes) < table.MaxWrites/2 {
				writes = append(writes, table.Delete(part.key))
			}
		}
	}
	return s.commit(ctx, org, site, monitor.NewID("obs", now()), occurrences, now, writes)
}

// listBody starts with a NUL, which no page's text holds, and the list's kind,
// so that deleting a list never deletes another body.
func listBody(kind string, lines []string) []byte {
	return []byte(strings.Join(append([]string{"\x00" + kind}, lines...), "\n"))
}

// SaveList stores a list of lines for an Audit to name, unless current names it already.
func (s *Store) SaveList(ctx context.Context, site monitor.Site, kind string, lines []string, current string) (name string, err error) {
	data := listBody(kind, lines)
	if hashOf(data) == current {
		return current, nil
	}
	return s.putBody(ctx, site, data)
}

// List returns the lines that an Audit names, and false if a later audit replaced them.
func (s *Store) List(ctx context.Context, site monitor.Site, name string) ([]string, bool, error) {
	data, err := s.body(ctx, site, name)
	if errors.Is(err, table.ErrNotFound) {
		return nil, false, nil
	}
	return strings.Split(string(data), "\n")[1:], err == nil, err
}
