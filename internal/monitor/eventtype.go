package monitor

// EventType says what happened.
type EventType string

// The five core events.
const (
	NewPage        EventType = "NEW_PAGE"
	TitleChanged   EventType = "TITLE_CHANGED"
	MetaChanged    EventType = "META_CHANGED"
	ContentChanged EventType = "CONTENT_CHANGED"
	PageUpdated    EventType = "PAGE_UPDATED"
)

// Events for a page entering a state.
const (
	PageDown      EventType = "PAGE_DOWN"
	PageBlocked   EventType = "PAGE_BLOCKED"
	PageRecovered EventType = "PAGE_RECOVERED"
)

// SelectorUnmatched says that a rule's only-selector stopped matching a page.
const SelectorUnmatched EventType = "SELECTOR_UNMATCHED"

// Events for a changed SEO signal.
const (
	IndexabilityChanged   EventType = "INDEXABILITY_CHANGED"
	CanonicalChanged      EventType = "CANONICAL_CHANGED"
	RedirectChanged       EventType = "REDIRECT_CHANGED"
	H1Changed             EventType = "H1_CHANGED"
	HreflangChanged       EventType = "HREFLANG_CHANGED"
	StructuredDataChanged EventType = "STRUCTURED_DATA_CHANGED"
	PriceChanged          EventType = "PRICE_CHANGED"
	AvailabilityChanged   EventType = "AVAILABILITY_CHANGED"
)

// Events of a whole site, which have no page.
const (
	RobotsTxtChanged    EventType = "ROBOTS_TXT_CHANGED"
	SitemapChanged      EventType = "SITEMAP_CHANGED"
	CertificateExpiring EventType = "CERTIFICATE_EXPIRING"
)

// EventTypes returns every event type.
func EventTypes() []EventType {
	return []EventType{
		NewPage, TitleChanged, MetaChanged, ContentChanged, PageUpdated,
		PageDown, PageBlocked, PageRecovered, SelectorUnmatched,
		IndexabilityChanged, CanonicalChanged, RedirectChanged, H1Changed, HreflangChanged,
		StructuredDataChanged, PriceChanged, AvailabilityChanged,
		RobotsTxtChanged, SitemapChanged, CertificateExpiring,
	}
}

// ParseEventType returns the event type with the given name.
func ParseEventType(name string) (EventType, error) { return oneOf("event type", name, EventTypes()) }

// EditsText reports whether t is one of the two events of a page's body text.
func (t EventType) EditsText() bool { return t == ContentChanged || t == PageUpdated }

// MaxExcerpt caps an event's before and after, in characters.
const MaxExcerpt = 1000

// Finding is one occurrence of an event, before the daily rule files it.
type Finding struct {
	Type   EventType `json:"type"`
	Before string    `json:"before,omitempty"`
	After  string    `json:"after,omitempty"`
}

// NewFinding returns a finding whose values are cut to MaxExcerpt.
func NewFinding(t EventType, before, after string) Finding {
	return Finding{Type: t, Before: Clip(before, MaxExcerpt), After: Clip(after, MaxExcerpt)}
}
