package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"math"
	"slices"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// roster indexes a site's watch list, oldest page first. It is one item, so
// that a thousand pages are added in one transaction, and it is binary, so
// that reading ten thousand entries costs no parsing.
//
// An entry is the page id (8 bytes), its group and its Seq (4 each, big-endian).
type roster []byte

const rosterEntrySize = 16

type rosterEntry []byte

func (e rosterEntry) id() string  { return hex.EncodeToString(e[:8]) }
func (e rosterEntry) group() int  { return int(binary.BigEndian.Uint32(e[8:])) }
func (e rosterEntry) seq() uint32 { return binary.BigEndian.Uint32(e[12:]) }

func (r roster) len() int             { return len(r) / rosterEntrySize }
func (r roster) at(i int) rosterEntry { return rosterEntry(r[i*rosterEntrySize:][:rosterEntrySize]) }

func (r roster) entries(from, to int) (entries []rosterEntry) {
	for i := from; i < to; i++ {
		entries = append(entries, r.at(i))
	}
	return entries
}

// find returns a page's entry, or nil.
func (r roster) find(id string) rosterEntry {
	want, _ := hex.DecodeString(id)
	for entry := range slices.Chunk(r, rosterEntrySize) {
		if bytes.Equal(entry[:8], want) {
			return rosterEntry(entry)
		}
	}
	return nil
}

// ids returns the set of watched page ids.
func (r roster) ids() map[string]bool {
	ids := make(map[string]bool, r.len())
	for i := range r.len() {
		ids[r.at(i).id()] = true
	}
	return ids
}

func (r roster) with(page Watched, group int) roster {
	r, _ = hex.AppendDecode(r, []byte(page.ID))
	r = binary.BigEndian.AppendUint32(r, uint32(group))
	return binary.BigEndian.AppendUint32(r, page.Seq)
}

func (r roster) without(ids map[string]bool) roster {
	var kept roster
	for i := range r.len() {
		if entry := r.at(i); !ids[entry.id()] {
			kept = append(kept, entry...)
		}
	}
	return kept
}

func (s *Store) roster(ctx context.Context, site monitor.Site) (roster, error) {
	item, err := s.table.Get(ctx, rosterKey(site))
	if errors.Is(err, table.ErrNotFound) {
		return nil, nil
	}
	if err == nil {
		_, err = decode[struct{}](item)
	}
	return item.Blob, err
}

// WatchedIDs returns the set of a site's watched page ids.
func (s *Store) WatchedIDs(ctx context.Context, site monitor.Site) (map[string]bool, error) {
	r, err := s.roster(ctx, site)
	return r.ids(), err
}

// Cutoff is the Seq of the newest watched page that a plan has room for.
type Cutoff uint32

// Admits reports whether the plan has room for the page with this Seq.
func (c Cutoff) Admits(seq uint32) bool { return seq <= uint32(c) }

// Cutoff finds the oldest of an organisation's watched pages, up to its plan's
// limit. A plan that cannot crawl has no limit to be over.
func (s *Store) Cutoff(ctx context.Context, org monitor.Org) (Cutoff, error) {
	const everything = math.MaxUint32
	limit := org.Plan.Limits().Pages
	used, err := s.Usage(ctx, org.ID)
	if err != nil || used.Pages <= limit || !org.Plan.CanCrawl() {
		return everything, err
	}
	sites, err := s.AllSites(ctx, org.ID)
	if err != nil {
		return 0, err
	}
	var seqs []uint32
	for _, site := range sites {
		if site.Watched == 0 {
			continue
		}
		r, err := s.roster(ctx, site)
		if err != nil {
			return 0, err
		}
		for i := range min(r.len(), limit) {
			seqs = append(seqs, r.at(i).seq())
		}
	}
	if len(seqs) < limit {
		return everything, nil
	}
	slices.Sort(seqs)
	return Cutoff(seqs[limit-1]), nil
}
