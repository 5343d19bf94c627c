package store

import (
	"context"
	"time"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// Change is all that one observation alters about a page.
type Change struct {
	// ID names the observation.
	ID string
	// Head is the new head, but with the Revision and Writers that were read.
	Head Head
	// Page is the new record, but with the hashes that were read.
	Page monitor.Page
	// Links are those of a good response.
	Links *monitor.Links
	// Version, if there is a new one, gets the page's snapshot and Text.
	Version *monitor.Version
	Text    string

	Occurrences []monitor.Occurrence
}

// Record applies a change in one transaction: the head, the page, the version,
// each event and the outbox entry. It returns ErrStale if the head has moved.
func (s *Store) Record(ctx context.Context, org monitor.Org, site monitor.Site, c Change, now func() time.Time) error {
	const writersKept = 4
	id := c.Page.URL.ID()
	writes, err := s.saveContent(ctx, site, &c)
	if err != nil {
		return err
	}
	head := record[Head]{headShelf.key(site, id), c.Head.Revision, c.Head}
	earlier := c.Head.Writers[max(0, len(c.Head.Writers)-writersKept+1):]
	head.value.Writers = append(append([]string(nil), earlier...), c.ID)
	writes = append(writes, head.save(), table.Put(encode(pageShelf.key(site, id), pageRevision(head.revision+1), c.Page)))
	return s.commit(ctx, org, site, c.ID, c.Occurrences, now, writes)
}

// pageRevision is the revision of a page's record under a head's. It starts
// one ahead, because a page that was never crawled can have a record but no head.
func pageRevision(head int64) int64 { return head + 1 }

// saveContent stores the bodies that the transaction will name, puts their
// hashes in c.Page, and returns the writes that belong in the transaction.
func (s *Store) saveContent(ctx context.Context, site monitor.Site, c *Change) (writes []table.Write, err error) {
	if c.Links == nil {
		return nil, nil
	}
	id, links := c.Page.URL.ID(), marshal(c.Links)
	if c.Version == nil {
		if hash := hashOf(links); hash != c.Page.LinksHash {
			c.Page.LinksHash = hash
			return s.saveDriftedLinks(ctx, site, id, links)
		}
		return nil, nil
	}
	if c.Page.TextHash, err = s.putBody(ctx, site, []byte(c.Text)); err != nil {
		return nil, err
	}
	if c.Page.LinksHash, err = s.putBody(ctx, site, links); err != nil {
		return nil, err
	}
	version := *c.Version
	version.Check, version.Snapshot = c.Page.Check, c.Page.Snapshot
	return []table.Write{put(versionKey(site, id, version.Number), version).IfAbsent()}, nil
}
