package extract

import "golang.org/x/net/html/atom"

// isControl finds buttons, links such as "Reply", and lists to pick a country from.
func (l *layout) isControl(i int) bool {
	const manyOptions = 50
	b, f := &l.boxes[i], &l.facts[i]
	switch {
	case b.node.DataAtom == atom.Select:
		return b.end-i > manyOptions && !f.around.has(isOffer) && !l.hasOffer(i)
	case b.length >= phrase || !l.standsAlone(i):
		return false
	case f.own.has(isButton) || b.prose() == 0 && !f.around.has(isTable):
		// Beside a price, any label but the usual one tells the stock.
		if l.isNearOffer(i) {
			return buyLabels.has(l.textOf(i))
		}
		return commands.has(l.textOf(i)) || f.own.has(isButton) && !l.opensPanel(i)
	}
	return !isProseTag(b.node.DataAtom) && !isProseTag(l.boxes[b.parent].node.DataAtom) && b.end == i+1 && commands.has(l.textOf(i))
}

// opensPanel reports whether the button is the title of a tab or an accordion.
func (l *layout) opensPanel(i int) bool {
	f := &l.facts[i]
	return f.own.has(isTab|isPanel) || f.around.has(isHeading) || l.facts[l.next(i)].own.has(isHidden|isPanel|isTab) ||
		f.around.has(isTab) && l.boxes[i].linked == 0
}

// isNearOffer reports whether the box is in one card or buy box with a price or a stock label.
func (l *layout) isNearOffer(i int) bool {
	for up := 0; up < 4 && i > 0 && l.boxes[i].length < essay; up++ {
		if l.hasOffer(i) {
			return true
		}
		i = l.boxes[i].parent
	}
	return false
}
