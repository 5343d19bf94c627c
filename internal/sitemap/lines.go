package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// readLines reads a text sitemap: one absolute address a line.
func readLines(r io.Reader, out *output) error {
	const maxPreamble = 100 // lines without an address, before giving up on the file
	source := &stickyReader{r: r}
	lines := bufio.NewScanner(source)
	lines.Buffer(nil, maxPiece)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		rest := bytes.TrimLeft(data, " \t\r\n")
		blank := len(data) - len(rest)
		if end := bytes.IndexAny(rest, "\r\n"); end >= 0 {
			return blank + end, rest[:end], nil
		}
		if len(rest) > 0 && errors.Is(source.err, io.EOF) { // After a failure, the last line may be half an address.
			return len(data), rest, nil
		}
		return blank, nil, nil
	})
	for n := 0; lines.Scan() && (out.visited > 0 || n < maxPreamble); n++ {
		if !isAbsolute(lines.Bytes()) {
			continue
		}
		line, _, _ := bytes.Cut(lines.Bytes(), []byte("\t"))
		if err := out.add(line, false); err != nil {
			return err
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return ErrLongPiece
	case err == nil && out.visited == 0:
		return ErrNotSitemap
	default:
		return err
	}
}
