package fetch_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"

	"rasad/internal/address"
	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

func TestRedirectsAreFollowedAndJudgedPermanentOrNot(t *testing.T) {
	paths := routes{"/کفش": ok(shopPage), "/0": redirect(308, "کفش#top"), "/for-now": redirect(307, "/1")}
	for i := 1; i <= fetch.MaxRedirects; i++ {
		paths[fmt.Sprint("/", i)] = redirect(301, fmt.Sprint(i-1))
	}
	s, c := newSite(t, paths), newClient(t, fetch.Options{})
	for path, permanent := range map[string]bool{"/0": true, "/9": true, "/for-now": false} {
		if r := get(t, c, fetch.Request{URL: s.at(path)}); r.State != monitor.OK || r.Final != s.at("/کفش") || r.Permanent != permanent {
			t.Errorf("%s: %+v", path, r)
		}
	}
	wantOutcome(t, get(t, c, fetch.Request{URL: s.at("/10")}), monitor.Down, fetch.TooManyRedirects)
}

func TestCookiesLastForOneFetch(t *testing.T) {
	s := newSite(t, routes{"/": func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("seen"); err != nil {
			answer(302, "", "Location", "/", "Set-Cookie", "seen=1")(w, r)
			return
		}
		ok(shopPage)(w, r)
	}})
	c := newClient(t, fetch.Options{})
	for range 2 {
		if r := get(t, c, fetch.Request{URL: s.at("/")}); r.State != monitor.OK || r.Final != s.at("/") {
			t.Errorf("got %+v", r)
		}
	}
	if got := s.asked(); got != "/ / / /" {
		t.Errorf("asked %s", got)
	}
}

func TestAServerThatInsistsOnLowerCaseEscapesIsObliged(t *testing.T) {
	const lower = "/%d9%86%d9%88"
	s := newSite(t, routes{"/نو": func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != lower {
			redirect(301, lower)(w, r)
			return
		}
		ok(shopPage)(w, r)
	}})
	r := get(t, newClient(t, fetch.Options{}), fetch.Request{URL: s.at(lower)})
	if r.State != monitor.OK || r.Final != s.at("/نو") || r.Permanent {
		t.Errorf("got %+v", r)
	}
}

func TestTheAddressIsSentAsItIsSpelt(t *testing.T) {
	s, c := newSite(t, nil), newClient(t, fetch.Options{})
	const target = "/a%2Fb|c^[d]/%DA%A9?e=|%26"
	get(t, c, fetch.Request{URL: s.at(target)})
	get(t, c, fetch.Request{URL: s.at("//a%2Fb")})
	if got := s.asked(); got != target+" //a%2Fb" {
		t.Errorf("asked %s", got)
	}
}

func TestThePermitIsAskedBeforeEachHop(t *testing.T) {
	s, c := newSite(t, routes{"/": redirect(302, "/private")}), newClient(t, fetch.Options{})
	r := get(t, c, fetch.Request{URL: s.at("/"), Permit: func(_ context.Context, u address.URL) (*monitor.Error, error) {
		if u.Path() == "/private" {
			return monitor.Errorf(fetch.RobotsDisallowed, "no"), nil
		}
		return nil, nil
	}})
	wantOutcome(t, r, monitor.Blocked, fetch.RobotsDisallowed)

	ours := errors.New("ours")
	_, err := c.Page(t.Context(), fetch.Request{URL: s.at("/"), Permit: func(context.Context, address.URL) (*monitor.Error, error) { return nil, ours }})
	if !errors.Is(err, ours) || s.asked() != "/" {
		t.Errorf("asked %s; error %v", s.asked(), err)
	}
}
