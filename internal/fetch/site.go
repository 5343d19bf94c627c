package fetch

import "rasad/internal/monitor"

// SitemapsOf returns the request for a site's sitemaps, bound by robots.txt wherever its pages are.
func SitemapsOf(site monitor.Site, robots *RobotsCache) SitemapRequest {
	return SitemapRequest{Root: site.URL, Robots: robots, Permit: robots.Permit(site.OwnHost())}
}
