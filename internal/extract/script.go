package extract

import (
	"strings"

	"golang.org/x/net/html"
)

const (
	// shellLength is the most text that an empty script shell has: "Loading…", or a plea to enable JavaScript.
	shellLength = 200
)

// showNoscripts puts the content of noscript elements into the tree, if it is
// more than a notice. Some forums serve whole threads that way. It reports
// whether it did.
func showNoscripts(noscripts []*html.Node) bool {
	var source strings.Builder
	for _, n := range noscripts {
		source.WriteString(rawText(n))
	}
	if source.Len() <= shellLength {
		return false
	}
	doc := parse([]byte(source.String()))
	if newOutline(doc).boxes[0].length <= shellLength {
		return false
	}
	last, body := noscripts[len(noscripts)-1], doc.LastChild.LastChild
	body.Parent.RemoveChild(body)
	last.Parent.InsertBefore(body, last)
	return true
}
