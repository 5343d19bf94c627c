package fetch_test

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

// loopbackDNS resolves shop.test to 127.0.0.1, fails on broken.test, and knows no other name.
func loopbackDNS(t *testing.T) (resolver *net.Resolver, queries *atomic.Int32) {
	t.Helper()
	conn, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	queries = new(atomic.Int32)
	go func() {
		packet := make([]byte, 1500)
		for {
			n, from, err := conn.ReadFrom(packet)
			var query dnsmessage.Message
			if err != nil || query.Unpack(packet[:n]) != nil {
				return
			}
			queries.Add(1)
			reply, _ := replyTo(query).Pack()
			_, _ = conn.WriteTo(reply, from)
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", conn.LocalAddr().String())
	}}, queries
}

func replyTo(query dnsmessage.Message) *dnsmessage.Message {
	question := query.Questions[0]
	reply := &dnsmessage.Message{Header: dnsmessage.Header{ID: query.ID, Response: true, Authoritative: true}, Questions: query.Questions}
	header := dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}
	switch name := question.Name.String(); {
	case name == "broken.test.":
		reply.RCode = dnsmessage.RCodeServerFailure
	case name != "shop.test.":
		reply.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}}}}
	case question.Type == dnsmessage.TypeTXT:
		reply.Answers = []dnsmessage.Resource{{Header: header, Body: &dnsmessage.TXTResource{TXT: []string{"rasad-", "verification=1"}}}}
	}
	return reply
}

func TestTheGuardJudgesWhatANameResolvesTo(t *testing.T) {
	resolver, _ := loopbackDNS(t)
	s := newSite(t, routes{"/": ok(shopPage)})
	named := parse(t, strings.Replace(s.URL, "127.0.0.1", "shop.test", 1))
	strict := newClient(t, fetch.Options{Allow: []netip.Prefix{}, Resolver: resolver})
	for _, req := range []fetch.Request{{URL: named}, {URL: s.at("/")}, {URL: named, Permit: strict.Robots().Permit("")}} {
		_, pageErr := strict.Page(t.Context(), req)
		_, dialErr := strict.DialContext(t.Context(), "tcp", req.URL.Host())
		for _, err := range []error{pageErr, dialErr, strict.Vet(t.Context(), req.URL.Host()), strict.Vet(t.Context(), req.URL.Hostname())} {
			if monitor.CodeOf(err) != monitor.AddressNotAllowed {
				t.Errorf("%s: %v", req.URL, err)
			}
		}
		if link, err := strict.Probe(t.Context(), req); err != nil || link.Verdict != fetch.LinkUnknown || codeOf(link.Failure) != monitor.AddressNotAllowed {
			t.Errorf("probing %s: %+v, %v", req.URL, link, err)
		}
	}
	if _, report := walk(t, strict, fetch.SitemapRequest{Root: named}); report.Complete || !strings.Contains(report.Warnings[0], "not a public") {
		t.Errorf("sitemaps: %+v", report)
	}
	if s.asked() != "" {
		t.Errorf("the site was asked for %s", s.asked())
	}
	allowing := newClient(t, fetch.Options{Resolver: resolver})
	wantOutcome(t, get(t, allowing, fetch.Request{URL: named}), monitor.OK, "")
	if err := allowing.Vet(t.Context(), "shop.test"); err != nil {
		t.Error(err)
	}
}

func TestARedirectCannotLeadPastTheGuard(t *testing.T) {
	inner := unstartedSite(t, routes{"/": ok(shopPage)})
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:0")
	if err != nil {
		t.Skip("no second loopback address:", err)
	}
	_ = inner.Listener.Close()
	inner.Listener = listener
	inner.Start()
	outer := newSite(t, routes{"/": redirect(302, inner.URL)})
	_, err = newClient(t, fetch.Options{}).Page(t.Context(), fetch.Request{URL: outer.at("/")})
	if monitor.CodeOf(err) != monitor.AddressNotAllowed || inner.asked() != "" {
		t.Errorf("asked %q; error %v", inner.asked(), err)
	}
}

func TestANameThatDoesNotResolveIsDownButNotRefused(t *testing.T) {
	resolver, _ := loopbackDNS(t)
	c := newClient(t, fetch.Options{Resolver: resolver})
	for _, name := range []string{"gone.test", "broken.test"} {
		r := get(t, c, fetch.Request{URL: parse(t, "http://"+name)})
		wantOutcome(t, r, monitor.Down, fetch.DNSFailure)
		if err := c.Vet(t.Context(), name); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTXTRecordsAreLookedUpOnlyForDomains(t *testing.T) {
	resolver, queries := loopbackDNS(t)
	c := newClient(t, fetch.Options{Resolver: resolver})
	for _, host := range []string{"127.0.0.1", "[::1]:80", "localhost:8080", "a.localhost"} {
		if _, err := c.LookupTXT(t.Context(), host); monitor.CodeOf(err) != fetch.DNSFailure || queries.Load() > 0 {
			t.Errorf("%s: %v after %d queries", host, err, queries.Load())
		}
	}
	for host, want := range map[string][]string{"shop.test:8080": {"rasad-verification=1"}, "gone.test": nil} {
		if got, err := c.LookupTXT(t.Context(), host); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: %q, %v", host, got, err)
		}
	}
	if _, err := c.LookupTXT(t.Context(), "broken.test"); monitor.CodeOf(err) != fetch.DNSFailure {
		t.Errorf("a failing server: %v", err)
	}
}
