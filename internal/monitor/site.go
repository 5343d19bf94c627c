package monitor

import (
	"time"

	"rasad/internal/address"
)

// Target says whose page was crawled.
type Target string

// The targets.
const (
	Own        Target = "own"
	Competitor Target = "competitor"
)

// ParseTarget returns the target with the given name; the empty name is Own.
func ParseTarget(name string) (Target, error) {
	if name == "" {
		return Own, nil
	}
	return oneOf("target", name, []Target{Own, Competitor})
}

// How some of a site's warnings begin. They are stored as text, and known again by these words.
const (
	NoSitemapWarning = "No sitemap was found"
	HomePageWarning  = "The home page could not be read"
	PlanWarning      = "The plan had room"
)

// Site is a host and port that an organisation watches.
type Site struct {
	ID  string `json:"id"`
	Org string `json:"org"`
	// URL is the root address.
	URL address.URL `json:"url"`
	// CompetitorOf is the id of the own site that a competitor is registered under.
	CompetitorOf string    `json:"competitor_of,omitempty"`
	Token        string    `json:"token,omitempty"`
	Verified     bool      `json:"verified,omitempty"`
	Paused       bool      `json:"paused,omitempty"`
	Archived     bool      `json:"archived,omitempty"`
	Warnings     []string  `json:"warnings,omitempty"`
	CreatedAt    time.Time `json:"created_at"`
	Rules        []Rule    `json:"rules,omitempty"`
	// Watched counts the watch list, and WatchRevision its edits.
	Watched       int   `json:"watched,omitempty"`
	WatchRevision int64 `json:"watch_revision,omitempty"`
	// HeldUntil is when the site's last Retry-After runs out.
	HeldUntil time.Time `json:"held_until,omitzero"`
	// Channels counts the alert channels. Without one, events raise no alert.
	Channels int `json:"channels,omitempty"`
}

// Target returns whose site this is.
func (s Site) Target() Target {
	if s.CompetitorOf != "" {
		return Competitor
	}
	return Own
}

// Holds reports whether u belongs to the site.
func (s Site) Holds(u address.URL) bool { return u.Site() == s.URL.Site() }

// RequireHolds refuses the first address that belongs to another site.
func (s Site) RequireHolds(urls []address.URL) error {
	for _, u := range urls {
		if !s.Holds(u) {
			return Errorf(URLNotOnSite, "%s is not on the site %s", u.Display(), s.URL.Display())
		}
	}
	return nil
}

// OwnHost returns the site whose robots.txt does not bind us: none, for a competitor.
func (s Site) OwnHost() string {
	if s.Target() == Competitor {
		return ""
	}
	return s.URL.Site()
}

// RequireLive refuses an archived site.
func (s Site) RequireLive() error {
	if s.Archived {
		return Errorf(SiteArchived, "the site is archived: its history can be read, but nothing can be changed or crawled")
	}
	return nil
}

// RequireCrawlable says why the site cannot be crawled on the plan, if it cannot.
func (s Site) RequireCrawlable(plan Plan) error {
	switch {
	case !plan.CanCrawl():
		return Errorf(PlanLacksCrawl, "the plan %s cannot crawl", plan)
	case !s.Verified && !s.Archived:
		return Errorf(SiteNotVerified, "verify the site's ownership first")
	}
	return s.RequireLive()
}

// RequireScheduled says why no background job runs for the site on the plan, if none does.
func (s Site) RequireScheduled(plan Plan) error {
	if err := s.RequireCrawlable(plan); err != nil || !s.Paused {
		return err
	}
	return Errorf(SitePaused, "the site is paused: resume it first")
}

// Scheduled reports whether background jobs run for the site on the plan.
func (s Site) Scheduled(plan Plan) bool { return s.RequireScheduled(plan) == nil }

// ParseAddresses reads a customer's list of addresses; see address.ParseList.
// It refuses more than limit distinct ones.
func ParseAddresses(pieces []string, site address.URL, limit int) ([]address.URL, error) {
	urls, err := address.ParseList(pieces, site)
	if err != nil {
		return nil, Errorf(InvalidInput, "%v", err)
	}
	if len(urls) > limit {
		return nil, Errorf(TooManyURLs, "%d addresses were given, and the most at once is %d", len(urls), limit)
	}
	return urls, nil
}
