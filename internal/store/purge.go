package store

import (
	"context"
	"slices"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// PurgeSite deletes all that is stored of an archived site. The site's own
// record goes last, so that a purge that was cut short can be run again.
func (s *Store) PurgeSite(ctx context.Context, site monitor.Site) error {
	for _, shelf := range shelves() {
		if err := s.deleteAll(ctx, shelf.of(site), func(table.Item) bool { return true }); err != nil {
			return err
		}
	}
	err := s.deleteAll(ctx, outboxPartition(outboxShard(site.Org)), func(item table.Item) bool {
		// Outbox entries and lanes both name their site.
		owner, err := decode[struct{ Site string }](item)
		return err == nil && owner.value.Site == site.ID
	})
	if err != nil {
		return err
	}
	return s.write(ctx, table.Delete(siteKey(site.Org, site.ID)))
}

func (s *Store) deleteAll(ctx context.Context, partition string, doomed func(table.Item) bool) error {
	for q := (table.Query{Partition: partition}); ; {
		page, err := s.table.Query(ctx, q)
		if err != nil {
			return err
		}
		page.Items = slices.DeleteFunc(page.Items, func(item table.Item) bool { return !doomed(item) })
		for items := range slices.Chunk(page.Items, table.MaxWrites) {
			deletes := make([]table.Write, len(items))
			for i, item := range items {
				deletes[i] = table.Delete(item.Key)
			}
			if err := s.write(ctx, deletes...); err != nil {
				return err
			}
		}
		if q.After = page.Next; q.After == "" {
			return nil
		}
	}
}
