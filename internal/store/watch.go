package store

import (
	"context"
	"slices"

	"rasad/internal/address"
	"rasad/internal/monitor"
	"rasad/internal/table"
)

// GroupSize is the most pages that a group holds.
const GroupSize = 25

// Group is a lasting set of one site's watched pages, checked by one job.
type Group struct {
	Number int       `json:"number"`
	Pages  []Watched `json:"pages"`
}

// Watched is one entry of a watch list.
type Watched struct {
	ID string `json:"id"`
	// URL is in its readable form, which for Persian is a third of the size.
	URL string `json:"url"`
	// Seq orders all of an organisation's watched pages by age.
	Seq uint32 `json:"seq"`
}

// Groups returns a site's groups in order.
func (s *Store) Groups(ctx context.Context, site monitor.Site) ([]Group, error) {
	return all[Group](ctx, s, table.Prefixed(watchShelf.of(site), groupPrefix))
}

// Group returns one group, which is empty if all its pages were unwatched.
func (s *Store) Group(ctx context.Context, site monitor.Site, number int) (Group, error) {
	g, err := get[Group](ctx, s, groupKey(site, number))
	return g.value, err
}

// watchList is what an edit of a watch list reads. The site is read before the
// roster and the groups, so its revision guards them all.
type watchList struct {
	usage  record[usage]
	site   record[monitor.Site]
	roster roster
}

func (s *Store) loadWatchList(ctx context.Context, org, site string) (w watchList, err error) {
	if w.usage, err = get[usage](ctx, s, usageKey(org)); err != nil {
		return w, err
	}
	if w.site, err = require[monitor.Site](ctx, s, siteKey(org, site), "site"); err != nil {
		return w, err
	}
	w.roster, err = s.roster(ctx, w.site.value)
	return w, err
}

// save returns the writes that store the roster and the counts that follow from it.
func (w *watchList) save() []table.Write {
	site := &w.site.value
	w.usage.value.Pages += w.roster.len() - site.Watched
	site.Watched = w.roster.len()
	site.WatchRevision++
	item := encode(rosterKey(*site), 1, struct{}{})
	item.Blob = w.roster
	return []table.Write{w.usage.save(), w.site.save(), table.Put(item)}
}

// add returns the writes that fill the last group with urls, and then new groups.
func (w *watchList) add(last record[Group], urls []address.URL) []table.Write {
	var groups []Group
	for _, u := range urls {
		if len(groups) == 0 && last.found() && len(last.value.Pages) < GroupSize {
			groups = append(groups, last.value)
		}
		if len(groups) == 0 || len(groups[len(groups)-1].Pages) == GroupSize {
			last.value.Number++
			groups = append(groups, Group{Number: last.value.Number})
		}
		w.usage.value.LastSeq++
		page, group := Watched{u.ID(), u.Display(), w.usage.value.LastSeq}, &groups[len(groups)-1]
		group.Pages = append(group.Pages, page)
		w.roster = w.roster.with(page, group.Number)
	}
	writes := w.save()
	for _, group := range groups {
		writes = append(writes, put(groupKey(w.site.value, group.Number), group))
	}
	return writes
}

// Admit decides which of the fresh addresses, those not yet watched, are added.
type Admit func(site monitor.Site, used monitor.Usage, fresh []address.URL) ([]address.URL, error)

// Watch adds up to a thousand distinct addresses in one transaction, and
// returns the site and those that were added.
func (s *Store) Watch(ctx context.Context, org, site string, urls []address.URL, admit Admit) (monitor.Site, []address.URL, error) {
	var w watchList
	var added []address.URL
	err := Retry(ctx, func() (err error) {
		if w, err = s.loadWatchList(ctx, org, site); err != nil {
			return err
		}
		watched := w.roster.ids()
		fresh := slices.DeleteFunc(slices.Clone(urls), func(u address.URL) bool { return watched[u.ID()] })
		if added, err = admit(w.site.value, w.usage.value.Usage, fresh); err != nil || len(added) == 0 {
			return err
		}
		var last record[Group]
		if n := w.roster.len(); n > 0 {
			if last, err = get[Group](ctx, s, groupKey(w.site.value, w.roster.at(n-1).group())); err != nil {
				return err
			}
		}
		return s.write(ctx, w.add(last, added)...)
	})
	return w.site.value, added, tooLarge(err)
}

// Unwatch takes pages off the watch list, and keeps their history. Pages that
// are not on it are ignored. Many pages may take several transactions.
func (s *Store) Unwatch(ctx context.Context, org, site string, ids []string) error {
	leaving := make(map[string]bool, len(ids))
	for _, id := range ids {
		leaving[id] = true
	}
	for more := true; more; {
		err := Retry(ctx, func() (err error) {
			more, err = s.unwatchSome(ctx, org, site, leaving)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// unwatchSome removes the leaving pages of as many groups as surely fit one transaction.
func (s *Store) unwatchSome(ctx context.Context, org, siteID string, leaving map[string]bool) (more bool, err error) {
	const groupsAtOnce = 8
	w, err := s.loadWatchList(ctx, org, siteID)
	if err != nil {
		return false, err
	}
	site := w.site.value
	var entries []rosterEntry
	var numbers []int
	gone := map[string]bool{}
	for i := range w.roster.len() {
		entry := w.roster.at(i)
		if !leaving[entry.id()] {
			continue
		}
		if !slices.Contains(numbers, entry.group()) {
			if more = len(numbers) == groupsAtOnce; more {
				break
			}
			numbers = append(numbers, entry.group())
		}
		entries, gone[entry.id()] = append(entries, entry), true
	}
	if len(entries) == 0 {
		return false, nil
	}
	if err := s.keepPages(ctx, site, entries); err != nil {
		return false, err
	}
	groups, err := getMany[Group](ctx, s, numbers, func(n int) table.Key { return groupKey(site, n) })
	if err != nil {
		return false, err
	}
	w.roster = w.roster.without(gone)
	writes := w.save()
	for _, g := range groups {
		g.value.Pages = slices.DeleteFunc(g.value.Pages, func(p Watched) bool { return gone[p.ID] })
		if len(g.value.Pages) == 0 {
			writes = append(writes, table.Delete(g.key), table.Delete(progressKey(site, g.value.Number)))
		} else {
			writes = append(writes, put(g.key, g.value))
		}
	}
	return more, s.write(ctx, writes...)
}
