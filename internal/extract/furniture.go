package extract

import "golang.org/x/net/html/atom"

// The rules in this file find the noise that may stand anywhere, even inside the content.

// isRelatedRail finds suggestions of other pages, by their name or their title.
func (l *layout) isRelatedRail(i int) bool {
	f := &l.facts[i]
	switch next := l.next(i); {
	case f.own.has(isRelated):
		return !l.isWholePage(i)
	case f.left.links == 0:
		return (next > 0 && l.isLinks(next) || next == 0 && f.own.has(isHeading)) && l.isRelatedTitle(i)
	case f.previous > 0 && l.isLinks(i) && l.isRelatedTitle(f.previous):
		return true
	}
	// A rail that opens with its title: the smallest box that has the links too.
	first := i + 1
	return f.left.links > 1 && l.holds(i, first) && l.boxes[first].from == l.boxes[i].from &&
		l.isRelatedTitle(first) && !l.isWholePage(i)
}

// isWholePage reports whether there is hardly anything else for the box to be related to.
func (l *layout) isWholePage(i int) bool {
	length := l.facts[i].left.length
	return l.isBulk(i, passage) || length > passage && l.facts[0].left.length-length < paragraph && !l.isOfferBefore(i)
}

func (l *layout) isRelatedTitle(i int) bool {
	return l.boxes[i].length < 2*phrase && l.boxes[i].links < 2 && l.boxes[i].node.DataAtom != atom.Td &&
		l.standsAlone(i) && announcesRelated(l.textOf(i))
}

// isPrompt finds cookie notices, sign-up boxes, pop-ups and forms to write in.
func (l *layout) isPrompt(i int) bool {
	f, asksToWrite := &l.facts[i], l.boxes[i].fields > 0
	switch {
	case f.own.has(isNotice):
		// A privacy policy has a section on cookies, and a bakery sells them.
		explains := f.within.has(isHeading|isTable) && !f.within.has(isButton) && !l.outsideMain(i) && !asksToWrite
		return !explains && !l.isBulk(i, essay) && !l.hasOffer(i)
	case f.own.has(isSignup):
		return f.left.length < essay && !l.isBulk(i, paragraph) && !l.hasOffer(i)
	case f.own.has(isDialog):
		// Shops put details and size guides in dialogs.
		details := l.inContent(i) && (f.around.has(isDialog) || f.within.has(isTable) || f.left.prose() > passage) && !asksToWrite
		return !details && !l.isBulk(i, passage)
	case l.boxes[i].node.DataAtom == atom.Form:
		onlyLabels := f.within.has(isField) && f.longest < sentence && !f.within.has(isTable) && !l.isNearOffer(i)
		return f.left.length < 2*essay && !l.isBulk(i, 0) && !l.hasOffer(i) && (onlyLabels || asksToWrite)
	}
	return false
}

// isFurniture finds share bars, breadcrumbs, filters, counters and the like by their names.
func (l *layout) isFurniture(i int) bool {
	f := &l.facts[i]
	switch {
	case f.own.has(isBasket):
		return !l.isBulk(i, passage)
	case f.own.has(isTool):
		// An agency's "social" card and a "feedback" testimonial have a title and a sentence.
		isCard := f.within.has(isHeading) && f.longest >= sentence && l.boxes[i].fields == 0
		return !isCard && !l.hasSubstance(i) && !f.within.has(isArticle)
	case f.own.has(isFilter):
		return l.isFilterPanel(i)
	case f.own.has(isCounter):
		return f.left.length < sentence && !l.hasOffer(i)
	}
	return false
}

// isFilterPanel tells the controls from what they filter, which often has the word in its name too.
func (l *layout) isFilterPanel(i int) bool {
	f := &l.facts[i]
	if l.isBulk(i, 0) || f.within.has(isArticle) {
		return false
	}
	if f.within.has(isField) && f.left.links < manyLinks && !f.within.has(isProduct|isTable) {
		return f.longest < passage
	}
	hasControls := f.within.has(isField|isButton) || f.left.links >= manyLinks && l.isLinks(i)
	return hasControls && f.longest < sentence && !f.within.has(isTable) && !l.hasOffer(i)
}

// isInvisible finds short texts that are hidden for good. Longer ones, and
// those that a tab or a button shows, are content.
func (l *layout) isInvisible(i int) bool {
	f := &l.facts[i]
	switch {
	case f.own.has(isForScreenReaders):
		return f.left.length < paragraph && !f.around.has(isOffer) && !l.hasOffer(i)
	case f.own.has(isHidden):
		opened := (f.own | f.around).has(isTab|isPanel) || l.facts[f.previous].own.has(isButton|isHeading)
		return f.left.length < sentence && !opened && !l.hasOffer(i) && f.left.length < l.facts[0].left.length
	}
	return false
}

// isSmallPrint finds the copyright line at the foot of a page.
func (l *layout) isSmallPrint(i int) bool {
	b := &l.boxes[i]
	return b.length < paragraph && len(l.text)-b.to < essay && !l.inContent(i) && l.standsAlone(i) && claimsCopyright(l.textOf(i))
}
