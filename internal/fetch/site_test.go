package fetch_test

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"rasad/internal/address"
	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

const shopPage = "<!doctype html><html><title>کفش</title><p>کفش ورزشی، ۱۲۰۰ تومان</p></html>"

// site is a loopback server that notes what it was asked.
type site struct {
	*httptest.Server
	t        testing.TB
	mu       sync.Mutex
	requests []*http.Request
}

// routes maps a path to its handler. Any other path answers 404.
type routes map[string]http.HandlerFunc

func newSite(t testing.TB, paths routes) *site {
	t.Helper()
	s := unstartedSite(t, paths)
	s.Start()
	return s
}

func unstartedSite(t testing.TB, paths routes) *site {
	t.Helper()
	s := &site{t: t}
	s.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r)
		s.mu.Unlock()
		if handler := paths[r.URL.Path]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(s.Close)
	return s
}

func (s *site) at(path string) address.URL { return parse(s.t, s.URL+path) }

// asked lists the requests so far: the target of a GET, or else method and target.
func (s *site) asked() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, r := range s.requests {
		lines = append(lines, strings.TrimPrefix(r.Method+":"+r.RequestURI, "GET:"))
	}
	return strings.Join(lines, " ")
}

func parse(t testing.TB, raw string) address.URL {
	t.Helper()
	u, err := address.Parse(raw)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func newClient(t testing.TB, o fetch.Options) *fetch.Client {
	t.Helper()
	if o.Allow == nil {
		o.Allow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	}
	c := fetch.New(o)
	t.Cleanup(c.Close)
	return c
}

func get(t testing.TB, c *fetch.Client, req fetch.Request) *fetch.Response {
	t.Helper()
	r, err := c.Page(t.Context(), req)
	if err != nil {
		t.Fatalf("fetching %s: %v", req.URL, err)
	}
	t.Cleanup(r.Close)
	return r
}

// fetchFrom returns what a fresh client makes of a site whose root is handler.
func fetchFrom(t testing.TB, handler http.HandlerFunc) (*fetch.Response, *site) {
	t.Helper()
	s := newSite(t, routes{"/": handler})
	return get(t, newClient(t, fetch.Options{}), fetch.Request{URL: s.at("/")}), s
}

func text(t testing.TB, r *fetch.Response) string {
	t.Helper()
	content, err := r.Body.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func codeOf(failure *monitor.Error) monitor.Code {
	if failure == nil {
		return ""
	}
	return failure.Code
}

func wantOutcome(t testing.TB, r *fetch.Response, state monitor.State, code monitor.Code) {
	t.Helper()
	if r.State != state || codeOf(r.Failure) != code {
		t.Errorf("got %s %s (%v), want %s %s", r.State, codeOf(r.Failure), r.Failure, state, code)
	}
}

// answer serves a fixed response. headers are names and values in turn.
func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func ok(body string, headers ...string) http.HandlerFunc { return answer(200, body, headers...) }

func redirect(status int, location string) http.HandlerFunc {
	return answer(status, "moved", "Location", location)
}

// inTurn gives each request to the next handler, and stays with the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handler := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		mu.Unlock()
		handler(w, r)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// after sends the start of a body, and leaves the rest to then.
func after(start string, then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ok(start)(w, r)
		_ = http.NewResponseController(w).Flush()
		then(w, r)
	}
}

// endless repeats chunk until the client leaves.
func endless(chunk string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		block := bytes.Repeat([]byte(chunk), 1+(32<<10)/len(chunk))
		for {
			if _, err := w.Write(block); err != nil {
				return
			}
		}
	}
}

func pack(content string, encodings ...string) string {
	for _, encoding := range encodings {
		var packed bytes.Buffer
		var w io.WriteCloser
		switch encoding {
		case "gzip":
			w = gzip.NewWriter(&packed)
		case "br":
			w = brotli.NewWriterOptions(&packed, brotli.WriterOptions{Quality: 2, LGWin: 24})
		case "zstd":
			w, _ = zstd.NewWriter(&packed)
		case "deflate":
			w = zlib.NewWriter(&packed)
		default:
			w, _ = flate.NewWriter(&packed, flate.BestSpeed)
		}
		_, _ = io.WriteString(w, content)
		_ = w.Close()
		content = packed.String()
	}
	return content
}
