package extract

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type outline struct{ doc *html.Node }

func newOutline(doc *html.Node) *outline { return &outline{doc} }

func (o *outline) text(only, ignore func(*html.Node) bool) string {
	var w lineWriter
	var walk func(n *html.Node, on, pre bool)
	walk = func(n *html.Node, on, pre bool) {
		switch {
		case n.Type == html.TextNode && on && pre:
			w.writeLines(n.Data)
		case n.Type == html.TextNode && on:
			w.write(n.Data)
		}
		switch n.DataAtom {
		case atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe:
			return
		case atom.Nav, atom.Footer, atom.Aside:
			if only == nil {
				return
			}
		}
		if ignore(n) {
			return
		}
		if masked, ok := attr(n, "data-cfemail"); ok && on {
			email, _ := unmaskEmail(masked)
			w.write(email)
			return
		}
		if isBlock(n.DataAtom) {
			w.endLine()
			defer w.endLine()
		}
		for c := range n.ChildNodes() {
			walk(c, on || only(n), pre || n.DataAtom == atom.Pre)
		}
	}
	walk(o.doc, only == nil, false)
	return w.String()
}
