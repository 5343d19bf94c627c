package fetch_test

import (
	"net/http"
	"testing"
	"time"

	"rasad/internal/fetch"
)

func TestALinkIsBrokenOnlyWhenWeCouldTell(t *testing.T) {
	const head, both = "HEAD:/", "HEAD:/ /"
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		verdict fetch.Verdict
		status  int
		asked   string
	}{
		"fine":            {ok("", "Content-Type", "application/pdf"), fetch.LinkOK, 200, head},
		"no HEAD":         {inTurn(answer(405, ""), ok(shopPage)), fetch.LinkOK, 200, both},
		"HEAD hangs up":   {inTurn(hangUp, ok(shopPage)), fetch.LinkOK, 200, both},
		"endless":         {inTurn(answer(501, ""), after(shopPage, endless("x"))), fetch.LinkOK, 200, both},
		"missing":         {answer(404, ""), fetch.LinkBroken, 404, both},
		"failing":         {answer(500, ""), fetch.LinkBroken, 500, both + " /"},
		"moved to a 404":  {redirect(301, "/x"), fetch.LinkBroken, 404, "HEAD:/ HEAD:/x / /x"},
		"429":             {answer(429, ""), fetch.LinkUnknown, 429, head},
		"announced check": {answer(403, "", "Cf-Mitigated", "challenge"), fetch.LinkUnknown, 403, head},
		"check in a body": {answer(403, justAMoment), fetch.LinkUnknown, 403, both},
		"999":             {answer(999, ""), fetch.LinkUnknown, 999, both},
	} {
		s := newSite(t, routes{"/": c.handler})
		got, err := newClient(t, fetch.Options{}).Probe(t.Context(), fetch.Request{URL: s.at("/")})
		if err != nil || got.Verdict != c.verdict || got.Status != c.status || (got.Failure == nil) != (c.verdict == fetch.LinkOK) || s.asked() != c.asked {
			t.Errorf("%s: %+v, %v after %s", name, got, err, s.asked())
		}
	}
}

func TestAProbeKeepsToRobotsTxtAndRetryAfter(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": ok("User-agent: *\nDisallow: /private"), "/busy": answer(429, "", "Retry-After", "60")})
	c := newClient(t, fetch.Options{})
	permit := c.Robots().Permit("")
	for path, wait := range map[string]time.Duration{"/private": 0, "/busy": time.Minute} {
		if got, err := c.Probe(t.Context(), fetch.Request{URL: s.at(path), Permit: permit}); err != nil || got.Verdict != fetch.LinkUnknown || got.RetryAfter != wait {
			t.Errorf("%s: %+v, %v", path, got, err)
		}
	}
	if s.asked() != "/robots.txt HEAD:/busy" {
		t.Errorf("asked %s", s.asked())
	}
}
