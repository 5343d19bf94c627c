package extract

import "golang.org/x/net/html/atom"

// The rules in this file find the frame that a site repeats around every page.

// manyLinks is more than a card, a byline or a buy box has.
const manyLinks = 5

// isSiteLandmark finds navigation, and the headers and footers that are the site's and not a section's.
func (l *layout) isSiteLandmark(i int) bool {
	f := &l.facts[i]
	// An unclosed header or menu can swallow the page. A footer after the heading comes too late for that.
	closesPage := f.own.has(isFooter) && l.heading > 0 && i > l.heading
	if !f.own.has(isNavigation|isLandmark) || l.isBulk(i, essay) && !closesPage {
		return false
	}
	switch {
	case f.own.has(isNavigation):
		return !l.inContent(i) || !l.isTabStrip(i)
	case f.own.has(isHeader|isFooter) && !l.inContent(i) && !l.inSection(i) && !l.inCard(i):
		return true
	case f.own.has(isHeader):
		return !l.inContent(i) && (i < l.heading || f.within.has(isNavigation|isMenu))
	case f.own.has(isFooter):
		return !f.around.has(isArticle) && f.left.links >= manyLinks && !l.hasOffer(i)
	}
	return false
}

// inSection reports whether an element around the box gives a header or footer a local meaning.
func (l *layout) inSection(i int) bool {
	for ; i > 0; i = l.boxes[i].parent {
		switch l.boxes[i].node.DataAtom {
		case atom.Section, atom.Li, atom.Blockquote, atom.Figure, atom.Details:
			return true
		default:
		}
	}
	return false
}

// inCard reports whether the box is part of a small block with a price, among others on the page.
func (l *layout) inCard(i int) bool {
	parent := l.boxes[i].parent
	card := l.boxes[parent].tally
	return card.links < manyLinks && card.length < l.boxes[0].length && l.hasOffer(parent) && !l.outsideMain(i) &&
		!l.facts[parent].within.has(isNavigation)
}

func (l *layout) isTabStrip(i int) bool { return l.facts[i].within.has(isTab) }

// isNamedFrame finds headers and footers by their names. Cards and tables have them too, so the place must agree.
func (l *layout) isNamedFrame(i int) bool {
	f := &l.facts[i]
	if !f.own.has(isHeader|isFooter) || l.isBulk(i, passage) || l.inCard(i) {
		return false
	}
	if l.inContent(i) {
		return f.own.has(isFooter) && f.left.links >= manyLinks && l.isLinks(i) && !l.hasOffer(i)
	}
	if f.own.has(isHeader) {
		opensPage := l.boxes[i].from == 0 && l.heading == 0
		return l.precedesContent(i) || opensPage && !l.isBulk(i, 0) || l.heading == 0 && f.within.has(isMenu|isNavigation)
	}
	return l.outsideMain(i) || f.left.links >= manyLinks || len(l.text)-l.boxes[i].to < sentence && !l.hasOffer(i)
}

// isSiteMenu finds menus by their names. A restaurant's has prices, and few links.
func (l *layout) isSiteMenu(i int) bool {
	if !l.facts[i].own.has(isMenu) || l.isBulk(i, paragraph) {
		return false
	}
	if l.precedesContent(i) && (!l.inContent(i) || l.isLinks(i)) {
		return true
	}
	return (l.isLinks(i) || l.outsideMain(i)) && !l.facts[i].own.has(isTab) && !l.hasOffer(i)
}

// isSideRail finds sidebars, but not the buy boxes, product lists and notes that are marked up like them.
func (l *layout) isSideRail(i int) bool {
	f := &l.facts[i]
	switch {
	case !f.own.has(isSidebar) || l.isBulk(i, paragraph):
		return false
	case l.hasOffer(i):
		dominates := !l.outsideMain(i) && 3*f.left.length > l.facts[0].left.length
		return f.left.links >= manyLinks && !dominates && !f.own.has(isProduct)
	case f.around.has(isArticle):
		return l.isLinks(i)
	case l.outsideMain(i):
		return true
	}
	isNote := f.left.links == 0 && (l.inContent(i) || f.left.length >= sentence || !f.own.has(isLandmark) && l.isBulk(i, 0))
	return !isNote
}
