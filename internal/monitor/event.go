package monitor

import (
	"slices"
	"time"

	"rasad/internal/address"
)

// RecordTime bounds the recording of one observation, and so how long after
// its UpdatedAt an event can first be seen.
const RecordTime = 20 * time.Second

// Occurrence is a finding, with the page and the crawl that it came from.
type Occurrence struct {
	Finding
	Delta
	// URL is the page's address, or the root's for a site event, which has no PageID.
	URL         address.URL `json:"url"`
	PageID      string      `json:"page_id,omitempty"`
	Target      Target      `json:"target"`
	FromVersion int         `json:"from_version,omitempty"`
	ToVersion   int         `json:"to_version,omitempty"`
}

// Event is the one row for all of a day's occurrences of one type on one page.
type Event struct {
	ID string `json:"id"`
	Occurrence
	// Day is the organisation's calendar day, as YYYY-MM-DD.
	Day         string    `json:"day"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	Occurrences int       `json:"occurrences"`
}

// NewEvent returns the row for a day's first occurrence.
func NewEvent(site Site, o Occurrence, day string, now time.Time) Event {
	return Event{
		ID:         "evt_" + Digest(site.ID, o.PageID, day, string(o.Type)),
		Occurrence: o, Day: day, CreatedAt: now, UpdatedAt: now, Occurrences: 1,
	}
}

// Repeat returns e with a later occurrence of its day folded in. The row keeps
// its first "before", its latest "after" and its largest change.
func (e Event) Repeat(o Occurrence, now time.Time) Event {
	e.Occurrences++
	e.After, e.ToVersion = o.After, o.ToVersion
	if now.After(e.UpdatedAt) {
		e.UpdatedAt = now
	}
	if o.Band.Rank() > e.Band.Rank() {
		e.Band = o.Band
	}
	e.Score = max(e.Score, o.Score)
	if o.WordsChanged() > e.WordsChanged() {
		e.WordsAdded, e.WordsRemoved = o.WordsAdded, o.WordsRemoved
	}
	return e
}

// RepeatMatters reports whether a repeat of e is worth another alert: a higher
// band, another outage or recovery, or a value whose Digest is not among those told that day.
func (e Event) RepeatMatters(o Occurrence, told []string) bool {
	switch e.Type {
	case ContentChanged, PageUpdated:
		return o.Band.Rank() > e.Band.Rank()
	case PageDown, PageBlocked, PageRecovered:
		return true
	default:
		return !slices.Contains(told, Digest(o.After))
	}
}

// Notice is an occurrence that is worth an alert.
type Notice struct {
	// Event is the row as this occurrence left it.
	Event Event `json:"event"`
	// Before is this occurrence's own old value; the row keeps the day's first.
	Before string `json:"before,omitempty"`
	// FromVersion is likewise this occurrence's own.
	FromVersion int `json:"from_version,omitempty"`
}

// EventFilter selects events. Its zero value selects all.
type EventFilter struct {
	Types  []EventType
	PageID string
	// Since and Until bound UpdatedAt, both inclusive.
	Since, Until time.Time
}
