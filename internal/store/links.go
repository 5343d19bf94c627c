package store

import (
	"context"
	"encoding/json"
	"errors"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// A version's links are a body. Links that change with no new version are
// kept in one item per page, overwritten in place, so that rotating links pile
// nothing up. Only a list too long for one item becomes a body then too.

// driftedLinks describes that item.
type driftedLinks struct {
	Hash string `json:"hash"`
}

// saveDriftedLinks stores links that no version holds, or returns the write that will.
func (s *Store) saveDriftedLinks(ctx context.Context, site monitor.Site, page string, data []byte) ([]table.Write, error) {
	packed, err := s.codec.pack(data)
	if err != nil {
		return nil, err
	}
	if len(packed) > partSize {
		_, err := s.putBody(ctx, site, data)
		return nil, err
	}
	item := encode(linksShelf.key(site, page), 1, driftedLinks{hashOf(data)})
	item.Blob = packed
	return []table.Write{table.Put(item)}, nil
}

// VersionLinks returns a version's links.
func (s *Store) VersionLinks(ctx context.Context, site monitor.Site, v monitor.Version) (monitor.Links, error) {
	return decodeLinks(s.body(ctx, site, v.LinksHash))
}

// PageLinks returns a page's current links.
func (s *Store) PageLinks(ctx context.Context, site monitor.Site, page monitor.Page) (monitor.Links, error) {
	if page.LinksHash == "" {
		return monitor.Links{}, nil
	}
	data, err := s.body(ctx, site, page.LinksHash)
	if !errors.Is(err, table.ErrNotFound) {
		return decodeLinks(data, err)
	}
	// These are the page's links, or ones that a later check put in their place.
	item, err := s.table.Get(ctx, linksShelf.key(site, page.URL.ID()))
	if err != nil {
		return monitor.Links{}, err
	}
	if _, err := decode[driftedLinks](item); err != nil {
		return monitor.Links{}, err
	}
	return decodeLinks(s.codec.unpack(item.Blob))
}

func decodeLinks(data []byte, err error) (monitor.Links, error) {
	var links monitor.Links
	if err == nil {
		err = json.Unmarshal(data, &links)
	}
	return links, err
}
