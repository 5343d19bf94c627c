package fetch_test

import (
	"context"
	"crypto/x509"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

func TestAGoodPageComesWithItsBody(t *testing.T) {
	r, s := fetchFrom(t, ok(shopPage, "Content-Type", "text/html; charset=utf-8"))
	wantOutcome(t, r, monitor.OK, "")
	if text(t, r) != shopPage || r.Body.Len() != len(shopPage) || r.Status != 200 || r.Final != s.at("/") ||
		r.Permanent || r.ContentType != "text/html; charset=utf-8" || r.Elapsed <= 0 {
		t.Errorf("got %+v", r)
	}
	if agent := s.requests[0].UserAgent(); !strings.Contains(agent, "RasadBot") {
		t.Errorf("user agent %q", agent)
	}
}

func TestEachFailureHasItsStateAndCode(t *testing.T) {
	const down, blocked = monitor.Down, monitor.Blocked
	for name, c := range map[string]struct {
		handler  http.HandlerFunc
		state    monitor.State
		code     monitor.Code
		requests int
	}{
		"404":               {answer(404, shopPage), down, fetch.HTTPStatus, 1},
		"403":               {answer(403, "Forbidden"), down, fetch.HTTPStatus, 1},
		"503 twice":         {answer(503, shopPage), down, fetch.HTTPStatus, 2},
		"503 once":          {inTurn(answer(503, ""), ok(shopPage)), monitor.OK, "", 2},
		"hang-up twice":     {hangUp, down, fetch.ConnectionFailed, 2},
		"hang-up once":      {inTurn(hangUp, ok(shopPage)), monitor.OK, "", 2},
		"429":               {answer(429, shopPage), blocked, fetch.TooManyRequests, 1},
		"304 unasked":       {answer(304, ""), down, fetch.HTTPStatus, 1},
		"204":               {answer(204, ""), down, fetch.EmptyBody, 1},
		"blank":             {ok("\ufeff \r\n"), down, fetch.EmptyBody, 1},
		"large and blank":   {ok(strings.Repeat(" ", 2<<20)), down, fetch.EmptyBody, 1},
		"short of length":   {ok(shopPage, "Content-Length", "5000"), down, fetch.CutOff, 2},
		"broken mid-chunk":  {after(shopPage, hangUp), down, fetch.CutOff, 2},
		"206 unasked":       {answer(206, shopPage), down, fetch.CutOff, 2},
		"PDF":               {ok("%PDF-1.7", "Content-Type", "application/pdf"), down, fetch.NotText, 1},
		"binary as HTML":    {ok(strings.Repeat("\x00\x01\x02a", 1<<19)), down, fetch.NotText, 1},
		"announced as huge": {ok(shopPage, "Content-Length", "99999999999"), down, fetch.TooLarge, 1},
		"endless":           {after(shopPage, endless("<p>x")), down, fetch.TooLarge, 1},
		"endless error":     {func(w http.ResponseWriter, r *http.Request) { w.WriteHeader(http.StatusNotFound); endless("x")(w, r) }, down, fetch.HTTPStatus, 1},
		"redirect loop":     {redirect(302, "/"), down, fetch.TooManyRedirects, 11},
		"redirect to ftp":   {redirect(302, "ftp://localhost/"), down, fetch.BadRedirect, 1},
		"redirect nowhere":  {answer(301, ""), down, fetch.BadRedirect, 1},
		"check by header":   {answer(403, shopPage, "cf-mitigated", "challenge"), blocked, fetch.BrowserCheck, 1},
		"check with 200":    {ok(justAMoment), blocked, fetch.BrowserCheck, 1},
		"check by cookie":   {ok("<p>در حال انتقال", "Set-Cookie", "__arcsjs=1"), blocked, fetch.BrowserCheck, 1},
		"check with 503":    {answer(503, pack(arvanCheck, "gzip"), "Content-Encoding", "gzip"), blocked, fetch.BrowserCheck, 1},
	} {
		t.Run(name, func(t *testing.T) {
			r, s := fetchFrom(t, c.handler)
			wantOutcome(t, r, c.state, c.code)
			if asked := len(strings.Fields(s.asked())); asked != c.requests || (r.Body != nil) != (c.state == monitor.OK) {
				t.Errorf("%d requests, want %d; body %v", asked, c.requests, r.Body)
			}
		})
	}
}

func TestASlowSiteIsDownButOurDeadlineIsAnError(t *testing.T) {
	s := newSite(t, routes{"/silent": hang, "/stalled": after(shopPage, hang), "/packed": after(pack(shopPage, "gzip")[:30], hang)})
	for _, path := range []string{"/silent", "/stalled", "/packed"} {
		req := fetch.Request{URL: s.at(path)}
		wantOutcome(t, get(t, newClient(t, fetch.Options{PageTimeout: 50 * time.Millisecond}), req), monitor.Down, fetch.Timeout)

		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		r, err := newClient(t, fetch.Options{}).Page(ctx, req)
		cancel()
		r.Close()
		if r != nil || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %+v, %v", path, r, err)
		}
	}
}

func TestAStoppedServerIsDown(t *testing.T) {
	s := newSite(t, nil)
	s.Close()
	wantOutcome(t, get(t, newClient(t, fetch.Options{}), fetch.Request{URL: s.at("/")}), monitor.Down, fetch.ConnectionFailed)
}

func TestRetryAfterIsReadAndCappedAtADay(t *testing.T) {
	now := time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)
	c := newClient(t, fetch.Options{Now: func() time.Time { return now }})
	for header, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "Sat, 01 Mar 2025 13:00:00 GMT": time.Hour,
		"90000": 24 * time.Hour, "99999999999999999999": 24 * time.Hour, "Mon, 01 Mar 2100 13:00:00 GMT": 24 * time.Hour,
		"": 0, "-5": 0, "soon": 0, "Sat, 01 Mar 2025 11:00:00 GMT": 0,
	} {
		s := newSite(t, routes{"/": answer(429, "", "Retry-After", header)})
		if got := get(t, c, fetch.Request{URL: s.at("/")}).RetryAfter; got != want {
			t.Errorf("%q is %v, want %v", header, got, want)
		}
	}
}

func TestTLSIsVerifiedAndItsExpiryNoted(t *testing.T) {
	s := unstartedSite(t, routes{"/": ok(shopPage)})
	s.EnableHTTP2 = true
	s.StartTLS()
	plain := newSite(t, routes{"/": redirect(301, s.URL)})
	roots := x509.NewCertPool()
	roots.AddCert(s.Certificate())
	trusting := newClient(t, fetch.Options{RootCAs: roots})

	trusted := get(t, trusting, fetch.Request{URL: plain.at("/")})
	wantOutcome(t, trusted, monitor.OK, "")
	untrusted := get(t, newClient(t, fetch.Options{RootCAs: x509.NewCertPool()}), fetch.Request{URL: s.at("/")})
	wantOutcome(t, untrusted, monitor.Down, fetch.TLSFailure)
	rules, err := trusting.Robots().Get(t.Context(), s.at("/"))
	for _, expires := range []time.Time{trusted.CertificateExpires, untrusted.CertificateExpires, rules.CertificateExpires} {
		if err != nil || !expires.Equal(s.Certificate().NotAfter) {
			t.Errorf("expires %v, %v", expires, err)
		}
	}
	notTLS := parse(t, strings.Replace(plain.URL, "http:", "https:", 1))
	wantOutcome(t, get(t, trusting, fetch.Request{URL: notTLS}), monitor.Down, fetch.TLSFailure)
}

func TestAJobsPagesShareOneConnection(t *testing.T) {
	s := newSite(t, routes{"/": ok(shopPage), "/gzip": ok(pack(shopPage, "gzip")), "/moved": redirect(301, "/")})
	c := newClient(t, fetch.Options{})
	for _, path := range []string{"/", "/gzip", "/moved", "/missing", "/"} {
		get(t, c, fetch.Request{URL: s.at(path)})
	}
	for _, r := range s.requests {
		if r.RemoteAddr != s.requests[0].RemoteAddr {
			t.Fatalf("%s came on a new connection", r.RequestURI)
		}
	}
}

func TestValidatorsGoOnlyToTheAddressThatGaveThem(t *testing.T) {
	const date = "Sat, 01 Mar 2025 12:00:00 GMT"
	conditional := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("If-None-Match") == `"v1"` && r.Header.Get("If-Modified-Since") == date {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		ok(shopPage, "ETag", `"v1"`, "Last-Modified", date)(w, r)
	}
	s := newSite(t, routes{"/": inTurn(redirect(302, "/a"), redirect(302, "/a"), redirect(302, "/b")), "/a": conditional, "/b": conditional})
	c := newClient(t, fetch.Options{})
	want := fetch.Validators{For: s.at("/a").ID(), ETag: `"v1"`, LastModified: date}
	if got := get(t, c, fetch.Request{URL: s.at("/")}).Validators; got != want {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	if r := get(t, c, fetch.Request{URL: s.at("/"), Validators: want}); r.State != monitor.OK || !r.NotModified || r.Body != nil || r.Validators != want {
		t.Errorf("the same page: %+v", r)
	}
	if r := get(t, c, fetch.Request{URL: s.at("/"), Validators: want}); r.NotModified || r.Validators.For != s.at("/b").ID() {
		t.Errorf("another page: %+v", r)
	}
	for _, r := range s.requests {
		if r.URL.Path != "/a" && r.Header.Get("If-None-Match") != "" {
			t.Errorf("%s was sent validators", r.URL.Path)
		}
	}
}

func TestValidatorsThatCouldHideAnEditOrBloatARecordAreDropped(t *testing.T) {
	const date = "Sat, 01 Mar 2025 12:00:00 GMT"
	r, _ := fetchFrom(t, ok(shopPage, "Date", date, "Last-Modified", date, "ETag", strings.Repeat("x", 1000)))
	if r.Validators != (fetch.Validators{}) {
		t.Errorf("kept %+v", r.Validators)
	}
}
