package extract

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The phrases that sites in English, Persian and a few other languages use for their furniture.
var (
	commands = phrasesOf(`log in, sign in, sign up, register, log out, reply, quote, like, share, share this, share it, save, report,
		print, tweet, follow, subscribe, back, back to top, go to top, next, previous, close, menu, search, permalink, edit, edit page,
		edit this page, read more, learn more, show more, see more, view more, load more, show less, see all, view all, show all,
		continue reading, post a comment, leave a comment, add a comment, leave a reply, click to expand, skip to content,
		skip to main content, privacy policy, terms of use, terms of service, contact us, about us, filter, filters, sort, sort by,
 loading, advertisement, was this helpful, was this page helpful, was this article helpful, see details, view details, quick view, quick shop,
		ورود, ثبت نام, عضویت, ورود ثبت نام, پاسخ, پاسخ دهید, نقل قول, اشتراک گذاری, در حال بارگذاری, مشاهده سریع, چاپ, نسخه چاپی, بستن, منو, جستجو, بعدی, قبلی,
		بازگشت, بازگشت به بالا, ادامه, ادامه مطلب, بیشتر, بیشتر بخوانید, مشاهده بیشتر, مشاهده همه, ارسال نظر, تماس با ما, درباره ما,
		zurück, nach oben, weiterlesen, teilen, drucken`)
	buyLabels       = phrasesOf("add to cart, add to bag, add to basket, افزودن به سبد, افزودن به سبد خرید, in den warenkorb, ajouter au panier")
	relatedOpenings = keys(`related, similar products, similar articles, similar items, similar threads, you may also, you might also,
		you may like, you might like, recommended for you, recommended products, recommended articles, recently viewed, more from,
		more like this, more stories, more articles, more to explore, read next, read also, also read, customers also, customers who,
		people also, frequently bought, most read, trending now, keep reading, most viewed, popular posts, popular articles, recent posts,
		بیشتر بخوانید, همچنین بخوانید, شاید بپسندید, شاید دوست داشته, ممکن است دوست داشته, پیشنهاد سردبیر, مطالب پیشنهادی,
		پربازدید, پربیننده, پربحث, اخبار پربازدید, مطالب پربازدید, از سراسر وب, اقرأ أيضا,
		ähnliche, mehr zu, zum weiterlesen, meistgelesen, die meistgelesen, verwandte, auch interessant, das könnte, lire aussi, à lire aussi, articles similaires, te puede interesar`)
	relatedEndings   = keys("مرتبط, مشابه, ذات صلة, relacionados, relacionadas")
	copyrightNotices = keys("all rights reserved, حقوق محفوظ, حقوق این, حقوق مادی, حقوق برای")
)

// key reduces a short text to its lower-case letters, so that spacing and spelling do not matter.
func key(s string) string { return string(appendKey(nil, s)) }

func appendKey(k []byte, s string) []byte {
	for _, r := range s {
		if letter, ok := keyLetter(r); ok {
			k = utf8.AppendRune(k, letter)
		}
	}
	return k
}

func keyLetter(r rune) (rune, bool) {
	switch {
	case r < utf8.RuneSelf:
		return r | 0x20, isLetter(byte(r))
	case 'ء' <= r && r <= 'ي':
		return fold(r), r != 'ـ'
	}
	return unicode.ToLower(r), unicode.IsLetter(r)
}

func keys(commaSeparated string) []string {
	list := strings.Split(commaSeparated, ",")
	for i := range list {
		list[i] = key(list[i])
	}
	return list
}

// phrases is a set of keys.
type phrases map[string]bool

func phrasesOf(commaSeparated string) phrases {
	set := phrases{}
	for _, k := range keys(commaSeparated) {
		set[k] = true
	}
	return set
}

// has reports whether text is one of the phrases. With a number in it, it says more than they do.
func (p phrases) has(text string) bool {
	var buffer [2 * phrase]byte
	return p[string(appendKey(buffer[:0], text))] && !strings.ContainsFunc(text, unicode.IsDigit)
}

func containsAny(s string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// announcesRelated reports whether text is a title such as "Related posts" or «مطالب مرتبط».
func announcesRelated(text string) bool {
	const maxWords = 6
	if strings.Contains(text, "\n") || strings.Count(text, " ") >= maxWords {
		return false
	}
	k := key(text)
	return slices.ContainsFunc(relatedOpenings, func(opening string) bool { return strings.HasPrefix(k, opening) }) ||
		slices.ContainsFunc(relatedEndings, func(ending string) bool { return strings.HasSuffix(k, ending) })
}

func claimsCopyright(text string) bool {
	if strings.Contains(text, "\n") {
		return false
	}
	return strings.HasPrefix(strings.TrimPrefix(text, "Copyright "), "©") || containsAny(key(text), copyrightNotices)
}
