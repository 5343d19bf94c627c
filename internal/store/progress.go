package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"rasad/internal/monitor"
)

// Memo is a watched page's last scheduled check. A group's memos share one
// row, which is all that an unchanged check writes, so the names are short and
// the times are Unix microseconds.
type Memo struct {
	CheckedAt int64 `json:"at"`
	// Due is set when the job ran before it was due, to recognise that job again.
	Due        int64 `json:"due,omitempty"`
	ResponseMS int   `json:"ms,omitempty"`

	// Head is the revision of the page's head that the fields below describe.
	Head int64 `json:"head,omitempty"`
	// Body is the digest of the last full response, fetched at FullAt, in Unix seconds.
	Body   string `json:"body,omitempty"`
	FullAt int64  `json:"full,omitempty"`
	ETag   string `json:"etag,omitempty"`
	// Modified is the Last-Modified header.
	Modified string `json:"mod,omitempty"`
	// From is the id of the address that gave the validators, if a redirect led to it.
	From string `json:"from,omitempty"`
}

// Covers reports whether the check makes a job due at that time needless.
func (m Memo) Covers(due time.Time) bool {
	return m.CheckedAt >= due.UnixMicro() || m.Due == due.UnixMicro()
}

// Progress is a group's memos, as a job read them.
type Progress struct {
	row record[map[string]Memo]
}

// Memo returns a page's memo, which is zero if the page was never checked.
func (p Progress) Memo(page string) Memo { return p.row.value[page] }

// Progress returns a group's memos.
func (s *Store) Progress(ctx context.Context, site monitor.Site, group int) (Progress, error) {
	row, err := get[map[string]Memo](ctx, s, progressKey(site, group))
	return Progress{row}, err
}

// SaveProgress adds memos to those read before. Of two for one page, the later check stays.
func (s *Store) SaveProgress(ctx context.Context, read Progress, memos map[string]Memo) error {
	row, fresh := read.row, true
	return Retry(ctx, func() (err error) {
		if !fresh {
			if row, err = get[map[string]Memo](ctx, s, row.key); err != nil {
				return err
			}
		}
		fresh, row.value = false, mergeMemos(row.value, memos)
		return s.write(ctx, row.save())
	})
}

func mergeMemos(stored, fresh map[string]Memo) map[string]Memo {
	merged := maps.Clone(fresh)
	for page, memo := range stored {
		if memo.CheckedAt > merged[page].CheckedAt {
			merged[page] = memo
		}
	}
	// Unwatched pages leave memos behind; those are the oldest.
	if extra := len(merged) - GroupSize; extra > 0 {
		oldestFirst := slices.SortedFunc(maps.Keys(merged), func(a, b string) int {
			return cmp.Compare(merged[a].CheckedAt, merged[b].CheckedAt)
		})
		for _, page := range oldestFirst[:extra] {
			delete(merged, page)
		}
	}
	return merged
}
