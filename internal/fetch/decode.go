package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	// maxLayers allows for a .gz file that was packed twice and then packed for sending.
	maxLayers = 3
	// maxZstdWindow is the limit that RFC 9659 sets for HTTP.
	maxZstdWindow = 8 << 20

	gzipMagic = "\x1f\x8b"
)

// decoded is a body with its compression undone. It fails with a
// *monitor.Error, or with the network's own error when time runs out.
type decoded struct {
	io.Reader
	cleanups []func()
}

func (d *decoded) release() {
	for _, cleanup := range d.cleanups {
		cleanup()
	}
}

// decode undoes the compression of a body. The bytes count for more than the
// header, which is often wrong. Every layer is held to limit, so a bomb is
// stopped even when its innermost layer is empty.
func (c *Client) decode(body io.Reader, header http.Header, limit int) *decoded {
	d := &decoded{}
	layer := fromNetwork(body, limit)
	declared := wideOrDeflate(header)
	for range maxLayers {
		source := c.pools.buffered(layer, d)
		head, _ := source.Peek(len("<!doctype html")) // The layer repeats an error to the next read.
		var inner io.Reader
		var err error
		switch {
		case bytes.HasPrefix(head, []byte(gzipMagic)):
			inner, err = c.pools.gunzip(source, d)
		case declared == "" || len(head) == 0 || startsAsDocument(head):
			d.Reader = source
			return d
		default:
			inner, err = decompress(declared, source, head, d)
			declared = ""
		}
		layer = &boundedReader{r: inner, limit: limit, explain: explainDecoding}
		if err != nil {
			layer.err = explainDecoding(err)
		}
	}
	d.Reader = layer
	return d
}

// wideOrDeflate returns the declared encoding that cannot be told from its first bytes alone.
func wideOrDeflate(header http.Header) string {
	for _, value := range header.Values("Content-Encoding") {
		for name := range strings.SplitSeq(strings.ToLower(value), ",") {
			if name = strings.TrimSpace(name); slices.Contains([]string{"br", "zstd", "deflate"}, name) {
				return name
			}
		}
	}
	return ""
}

func needsWideDecoder(header http.Header) bool {
	name := wideOrDeflate(header)
	return name == "br" || name == "zstd"
}

func decompress(name string, source *bufio.Reader, head []byte, d *decoded) (io.Reader, error) {
	switch {
	case name == "br":
		return brotli.NewReader(source), nil
	case name == "zstd":
		r, err := zstd.NewReader(source, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err == nil {
			d.cleanups = append(d.cleanups, r.Close)
		}
		return r, err
	case len(head) > 1 && head[0]&0x0f == 8 && (int(head[0])<<8|int(head[1]))%31 == 0:
		return zlib.NewReader(source)
	}
	return flate.NewReader(source), nil // Many servers leave out zlib's wrapper.
}

func (p *pools) buffered(r io.Reader, d *decoded) *bufio.Reader {
	source, ok := p.readers.Get().(*bufio.Reader)
	if !ok {
		source = bufio.NewReaderSize(nil, 16<<10)
	}
	source.Reset(r)
	d.cleanups = append(d.cleanups, func() {
		source.Reset(nil)
		p.readers.Put(source)
	})
	return source
}

func (p *pools) gunzip(source *bufio.Reader, d *decoded) (io.Reader, error) {
	member, ok := p.gzips.Get().(*gzip.Reader)
	if !ok {
		member = new(gzip.Reader)
	}
	d.cleanups = append(d.cleanups, func() { p.gzips.Put(member) })
	return &gzipStream{source, member}, member.Reset(source)
}

// gzipStream reads gzip members in a row and, as browsers do, ignores other bytes after them.
type gzipStream struct {
	source *bufio.Reader
	member *gzip.Reader
}

func (g *gzipStream) Read(p []byte) (int, error) {
	for {
		g.member.Multistream(false)
		n, err := g.member.Read(p)
		if !errors.Is(err, io.EOF) {
			return n, err
		}
		next, err := g.source.Peek(len(gzipMagic))
		if err != nil {
			return n, err
		}
		if string(next) != gzipMagic {
			return n, io.EOF
		}
		if err := g.member.Reset(g.source); err != nil || n > 0 {
			return n, err
		}
	}
}
