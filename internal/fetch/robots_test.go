package fetch_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

const forbidAll = "User-agent: *\nDisallow: /\n"

func TestRobotsTxtBindsOtherPeoplesSitesOnly(t *testing.T) {
	const down, blocked = monitor.Down, monitor.Blocked
	for name, c := range map[string]struct {
		robots http.HandlerFunc
		state  monitor.State
		code   monitor.Code
	}{
		"allows":           {ok("User-agent: *\nDisallow: /cart"), monitor.OK, ""},
		"forbids":          {ok(forbidAll), blocked, fetch.RobotsDisallowed},
		"forbids us":       {ok("\ufeffuser-agent: rasadbot\ndisallow: /page"), blocked, fetch.RobotsDisallowed},
		"moved and packed": {redirect(301, "/rules"), blocked, fetch.RobotsDisallowed},
		"endless":          {after(forbidAll, endless("# more\n")), blocked, fetch.RobotsDisallowed},
		"404":              {answer(404, forbidAll), monitor.OK, ""},
		"403":              {answer(403, ""), monitor.OK, ""},
		"empty":            {ok(""), monitor.OK, ""},
		"HTML":             {ok("<!DOCTYPE html><pre>\n" + forbidAll), monitor.OK, ""},
		"redirect loop":    {redirect(302, "/robots.txt"), monitor.OK, ""},
		"503":              {answer(503, ""), blocked, fetch.RobotsUnavailable},
		"cut off":          {after("User-agent: *\n", hangUp), blocked, fetch.RobotsUnavailable},
		"429":              {answer(429, ""), blocked, fetch.TooManyRequests},
		"browser check":    {ok(arvanCheck), blocked, fetch.BrowserCheck},
		"hangs up":         {hangUp, down, fetch.ConnectionFailed},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, routes{"/robots.txt": c.robots, "/rules": ok(pack(forbidAll, "gzip")), "/page": ok(shopPage)})
			client, page := newClient(t, fetch.Options{}), s.at("/page")
			wantOutcome(t, get(t, client, fetch.Request{URL: page, Permit: client.Robots().Permit(page.Site())}), monitor.OK, "")
			if s.asked() != "/page" {
				t.Errorf("our own site was asked for %s", s.asked())
			}
			wantOutcome(t, get(t, client, fetch.Request{URL: page, Permit: client.Robots().Permit("")}), c.state, c.code)
			if fetched := strings.HasSuffix(s.asked(), " /page"); fetched != (c.state == monitor.OK) {
				t.Errorf("asked %s", s.asked())
			}
		})
	}
}

func TestARedirectToAnotherSiteMeetsItsRobotsTxt(t *testing.T) {
	other := newSite(t, routes{"/robots.txt": answer(429, "", "Retry-After", "60")})
	own, c := newSite(t, routes{"/": redirect(302, other.URL)}), newClient(t, fetch.Options{})
	r := get(t, c, fetch.Request{URL: own.at("/"), Permit: c.Robots().Permit(own.at("/").Site())})
	if r.State != monitor.Blocked || r.RetryAfter != time.Minute || other.asked() != "/robots.txt" {
		t.Errorf("asked %s; got %+v", other.asked(), r)
	}
}

func TestRobotsTxtIsFetchedOncePerOrigin(t *testing.T) {
	s := newSite(t, routes{"/robots.txt": ok(forbidAll)})
	cache := newClient(t, fetch.Options{}).Robots()
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if got, err := cache.Get(t.Context(), s.at("/a?b")); err != nil || got.File.Rules() != "*: Disallow: /" {
				t.Errorf("got %+v, %v", got, err)
			}
		})
	}
	all.Wait()
	if s.asked() != "/robots.txt" {
		t.Errorf("asked %s", s.asked())
	}
}

func TestAHangingRobotsTxtIsWaitedForOnce(t *testing.T) {
	s, c := newSite(t, routes{"/robots.txt": hang}), newClient(t, fetch.Options{PageTimeout: 600 * time.Millisecond})
	req := fetch.Request{URL: s.at("/"), Permit: c.Robots().Permit("")}
	for range 3 {
		wantOutcome(t, get(t, c, req), monitor.Down, fetch.Timeout)
	}
	if s.asked() != "/robots.txt" {
		t.Errorf("asked %s", s.asked())
	}
}

func TestACallerWhoGivesUpDoesNotSpoilTheCache(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	giveUp := func(w http.ResponseWriter, r *http.Request) { cancel(); hang(w, r) }
	s := newSite(t, routes{"/robots.txt": inTurn(giveUp, ok(forbidAll))})
	cache := newClient(t, fetch.Options{}).Robots()
	if _, err := cache.Get(ctx, s.at("/")); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	if got, err := cache.Get(t.Context(), s.at("/")); err != nil || got.File.Allows(fetch.Agent, s.at("/")) {
		t.Errorf("got %+v, %v", got, err)
	}
}
