package fetch_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"

	"rasad/internal/fetch"
	"rasad/internal/monitor"
)

func TestCompressionIsUndoneWhateverTheHeaderSays(t *testing.T) {
	for name, c := range map[string]struct{ header, body string }{
		"gzip":                {"gzip", pack(shopPage, "gzip")},
		"brotli":              {"BR", pack(shopPage, "br")},
		"zstd":                {"zstd", pack(shopPage, "zstd")},
		"deflate":             {"deflate", pack(shopPage, "deflate")},
		"raw deflate":         {"deflate", pack(shopPage, "raw")},
		"gzip then brotli":    {"gzip, br", pack(shopPage, "gzip", "br")},
		"brotli then gzip":    {"br, gzip", pack(shopPage, "br", "gzip")},
		"undeclared gzip":     {"", pack(shopPage, "gzip")},
		"gzip twice":          {"gzip", pack(shopPage, "gzip", "gzip")},
		"gzip in two members": {"gzip", pack(shopPage[:20], "gzip") + pack(shopPage[20:], "gzip")},
		"gzip and a new line": {"gzip", pack(shopPage, "gzip") + "\n"},
		"gzip and a comment":  {"gzip", pack(shopPage, "gzip") + "<!-- cached -->"},
		"plain said gzip":     {"gzip", shopPage},
		"plain said brotli":   {"br", shopPage},
		"charset as encoding": {"UTF-8", shopPage},
	} {
		if r, _ := fetchFrom(t, ok(c.body, "Content-Encoding", c.header)); text(t, r) != shopPage {
			t.Errorf("%s: %q, %v", name, text(t, r), r.Failure)
		}
	}
}

func TestDamagedCompressionIsNeverAPage(t *testing.T) {
	for _, encoding := range []string{"gzip", "br", "zstd", "deflate"} {
		t.Run(encoding, func(t *testing.T) {
			packed := pack(pageOfSize(100_000), encoding)
			r, _ := fetchFrom(t, ok(packed[:len(packed)/2], "Content-Encoding", encoding))
			wantOutcome(t, r, monitor.Down, fetch.CutOff)
			r, _ = fetchFrom(t, ok(packed[:2]+strings.Repeat("\xff", 100), "Content-Encoding", encoding))
			wantOutcome(t, r, monitor.Down, fetch.BadEncoding)
		})
	}
}

func pageOfSize(size int) string {
	var page strings.Builder
	for i := 0; page.Len() < size; i++ {
		fmt.Fprintf(&page, "<p>%d %s</p>\n", i, strings.Repeat("کفش ", 40))
	}
	return page.String()[:size]
}

// allocatedBy returns the bytes allocated while f ran, freed or not.
func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestBombsAreRefusedInBoundedMemory(t *testing.T) {
	gigabyte := strings.Repeat(pack(strings.Repeat("a", 1<<20), "gzip"), 1<<10)
	nothing := strings.Repeat(pack("", "gzip"), 1<<15)
	for name, c := range map[string]struct {
		encoding, body string
		megabytes      uint64
	}{
		"gzip":         {"gzip", gigabyte, 8},
		"gzip twice":   {"gzip", pack(gigabyte, "gzip"), 8},
		"empty inside": {"gzip", strings.Repeat(pack(nothing, "gzip"), 1<<10), 8},
		"zstd":         {"zstd", strings.Repeat(pack(strings.Repeat("a", 1<<20), "zstd"), 1<<10), 30},
		"brotli":       {"br", pack(strings.Repeat("a", 2*fetch.MaxPageSize), "br"), 50},
	} {
		t.Run(name, func(t *testing.T) {
			var r *fetch.Response
			allocated := allocatedBy(func() { r, _ = fetchFrom(t, ok(c.body, "Content-Encoding", c.encoding)) })
			wantOutcome(t, r, monitor.Down, fetch.TooLarge)
			if allocated > c.megabytes<<20 {
				t.Errorf("allocated %d MiB", allocated>>20)
			}
		})
	}
}

func TestBodiesOfEverySizeUpToTheLimitAreWhole(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	largest, c := pageOfSize(fetch.MaxPageSize+1), newClient(t, fetch.Options{})
	for _, size := range []int{1, 64 << 10, 1<<20 - 1, 1 << 20, 1<<20 + 1, 2 << 20, 100, fetch.MaxPageSize} {
		page := largest[:size]
		r := get(t, c, fetch.Request{URL: newSite(t, routes{"/": ok(page)}).at("/")})
		if text(t, r) != page || r.Body.Len() != size || r.Body.Digest() != fmt.Sprintf("%016x", xxhash.Sum64String(page)) {
			t.Errorf("%d bytes came as %d: %v", size, r.Body.Len(), r.Failure)
		}
		r.Close()
		if _, err := r.Body.Bytes(); err == nil {
			t.Errorf("%d bytes can be read after Close", size)
		}
	}
	r, _ := fetchFrom(t, ok(largest))
	wantOutcome(t, r, monitor.Down, fetch.TooLarge)
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

// Stored pages hold digests, so the hash must not change. This is XXH64's value for "abc".
func TestTheDigestIsPinned(t *testing.T) {
	if r, _ := fetchFrom(t, ok("abc")); r.Body.Digest() != "44bc2cf5ad770999" {
		t.Errorf("got %s", r.Body.Digest())
	}
}

func TestAnUnwritableDiskIsOurFault(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	s := newSite(t, routes{"/": ok(pageOfSize(2 << 20))})
	if r, err := newClient(t, fetch.Options{}).Page(t.Context(), fetch.Request{URL: s.at("/")}); monitor.CodeOf(err) != monitor.Internal {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestManyLargeDownloadsRunAtOnceInLittleMemory(t *testing.T) {
	const downloads = 40
	page := []byte(pageOfSize(3 << 20))
	var midway, measured, done sync.WaitGroup
	midway.Add(downloads)
	measured.Add(1)
	s, c := newSite(t, routes{"/": func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(page)
		midway.Done()
		measured.Wait()
	}}), newClient(t, fetch.Options{})
	before := liveHeap()
	for range downloads {
		done.Go(func() {
			r, err := c.Page(t.Context(), fetch.Request{URL: s.at("/")})
			if err != nil || r.Body.Len() != len(page) {
				t.Errorf("got %+v, %v", r, err)
			}
			r.Close()
		})
	}
	midway.Wait()
	held := liveHeap() - before
	measured.Done()
	done.Wait()
	if t.Logf("%d downloads hold %d MiB", downloads, held>>20); held > 64<<20 {
		t.Fail()
	}
}
