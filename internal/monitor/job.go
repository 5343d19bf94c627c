package monitor

import "time"

// JobKind says what a job asks for.
type JobKind string

// The kinds of job.
const (
	// CrawlJob checks one group of watched pages.
	CrawlJob JobKind = "crawl"
	// SiteJob checks a site's robots.txt, sitemap and certificate.
	SiteJob JobKind = "site"
	// LinksJob checks one share of a site's links.
	LinksJob JobKind = "links"
)

// Job is one queue message. Running a job twice does no harm.
type Job struct {
	Kind JobKind `json:"kind"`
	Org  string  `json:"org"`
	Site string  `json:"site"`
	// Due is when the job should run. Work done since then is not repeated.
	Due time.Time `json:"due"`
	// Group numbers the page group or the share of links, from 1.
	Group int `json:"group,omitempty"`
	// URLs are the addresses to check, in their readable form, which is the shorter one.
	URLs []string `json:"urls,omitempty"`
	// WatchRevision is the revision of the site's watch list that URLs came from.
	WatchRevision int64 `json:"watch_revision,omitempty"`
	// Run names the link check that a LinksJob belongs to.
	Run string `json:"run,omitempty"`
}
