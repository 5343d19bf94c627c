package text

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const (
	agePlaceholder = "⟨age⟩"
	// maxLabelWords is the longest line that may be a byline. In a longer one, an age is prose.
	maxLabelWords = 12
)

// The patterns match normalised text. Persian spaces are optional, as they are in the fingerprint.
const (
	persianNumber = `(?:\d+(?:[./]\d+)?|یک|یه|دو|سه|چهار|پنج|شش|هفت|هشت|نه|ده|یازده|دوازده|پانزده|بیست|سی|چهل|پنجاه|نیم|چند|چندین)`
	persianSpan   = persianNumber + `(?: ?و ?` + persianNumber + `)? ?(?:ثانیه|لحظه|دقیقه|ربع|ساعت|روز|هفته|ماه|سال)(?: ?و ?نیم)?`
	persianAge    = `(?:(?:حدود|حدودا|تقریبا|کمتر ?از|بیش ?از|بیشتر ?از|نزدیک ?به) ?)?` +
		`(?:` + persianSpan + `(?: ?[و،,]? ?` + persianSpan + `)*|لحظاتی|دقایقی|ساعاتی|ساعتی|(?:لحظه|دقیقه|ثانیه) ?ای)` +
		` ?(?:پیش|قبل)`

	englishSpan = `(?:\d+(?:\.\d+)? ?(?:mos?|[smhdwy])|` +
		`(?:\d+(?:\.\d+)? ?|(?:half an|a few|a couple of|few|several|an?|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve) )` +
		`(?:second|sec|moment|minute|min|hour|hr|day|week|wk|month|year|yr)s?\.?)`
	englishAge = `(?i:(?:(?:about|almost|over|nearly|less than|more than) )?` +
		`(?:` + englishSpan + `(?:(?:,| and)? ` + englishSpan + `)*|moments|seconds) ago)`
)

var (
	persianLabel = regexp.MustCompile(persianAge)
	englishLabel = regexp.MustCompile(englishAge)
)

var (
	// bareLabels are ages only when they are the whole line.
	bareLabels = []string{"just now", "yesterday", "همین الان", "همین حالا", "دیروز", "پریروز"}
	// deadlineWords turn the age that follows into a term: «لغو تا ۳ روز قبل».
	deadlineWords = []string{"تا", "حداقل", "حداکثر"}
	// bylineWords may follow «قبل». Any other word may be what it comes before: «۳ روز قبل سفر».
	bylineWords = []string{
		"توسط", "در", "بدون", "نوشته", "نویسنده", "منتشر", "ارسال", "ویرایش", "بروز", "بروزرسانی", "آپدیت",
		"گفت", "گفته", "پاسخ", "دیدگاه", "نظر", "بازدید", "دسته", "ادامه", "مطالعه", "زمان", "خواندن", "آخرین",
	}
	// afterPish make «پیش» mean "before" or "pre-" instead of "ago".
	afterPish = []string{"از", "ازآن", "رو", "روی", "بها", "ران"}
	// pishCompounds do the same, with any ending: «پیش‌پرداخت», «پیش‌پرداختی».
	pishCompounds = []string{
		"پرداخت", "فروش", "خرید", "سفارش", "ثبت", "رزرو", "قسط", "اجاره", "کرایه", "دریافت", "فاکتور", "قرارداد",
		"بینی", "نیاز", "شرط", "فرض", "نمایش", "نویس", "آگهی", "آگاهی", "تولید", "ساخته", "آزمون", "ارشد",
		"دبستان", "دانشگاهی", "درمان", "گرم", "پخت", "فصل", "گیری", "رفت", "نهاد", "کسوت",
	}
)

// maskAges replaces the age labels of a short, normalised line. It reports
// false when there are none.
func maskAges(line []byte) ([]byte, bool) {
	if isBareLabel(line) {
		return []byte(agePlaceholder), true
	}
	english := containsAgo(line)
	persian := bytes.Contains(line, []byte("پیش")) || bytes.Contains(line, []byte("قبل"))
	if !english && !persian || !isShort(string(line)) {
		return nil, false
	}
	masked := line
	if english {
		masked = mask(masked, englishLabel)
	}
	if persian {
		masked = mask(masked, persianLabel)
	}
	return masked, !bytes.Equal(masked, line)
}

func isBareLabel(line []byte) bool {
	const longest = len("همین الان")
	return len(line) <= longest && slices.ContainsFunc(bareLabels, func(label string) bool {
		return len(label) == len(line) && strings.EqualFold(label, string(line))
	})
}

func containsAgo(line []byte) bool {
	for _, initial := range []byte("gG") {
		for i := 0; ; {
			next := bytes.IndexByte(line[i:], initial)
			if next < 0 {
				break
			}
			i += next + 1
			if i >= 3 && i < len(line) && line[i-3] == ' ' && bytes.EqualFold(line[i-2:i+1], []byte("ago")) {
				return true
			}
		}
	}
	return false
}

func isShort(line string) bool {
	words := 0
	for i := 0; i < len(line) && words <= maxLabelWords; {
		var seen class
		if i, seen = scan(line, i); seen.is(letter | ideograph) {
			words++
		}
	}
	return words <= maxLabelWords
}

func mask(line []byte, label *regexp.Regexp) []byte {
	var out []byte
	copied := 0
	for _, match := range label.FindAllIndex(line, -1) {
		start, end := match[0], match[1]
		if opensLabel(line[:start], line[start:end]) && closesLabel(line[start:end], line[end:]) {
			out = append(append(out, line[copied:start]...), agePlaceholder...)
			copied = end
		}
	}
	return append(out, line[copied:]...)
}

// opensLabel reports whether age may be a label after the given text. It starts
// a word, or is a number that inline markup has glued to the word before.
func opensLabel(before, age []byte) bool {
	if classOfLast(before).is(letter) && !isDigit(age[0]) {
		return false
	}
	before = bytes.TrimSuffix(before, []byte(" "))
	return !slices.Contains(deadlineWords, string(before[bytes.LastIndexByte(before, ' ')+1:]))
}

// closesLabel reports whether age may be a label before the given text.
func closesLabel(age, after []byte) bool {
	if classOfFirst(after).is(letter) && !isDigit(after[0]) {
		return false
	}
	after = bytes.TrimPrefix(after, []byte(" "))
	if !classOfFirst(after).is(arabicLetter) {
		return true
	}
	next := string(leadingLetters(after))
	if bytes.HasSuffix(age, []byte("قبل")) {
		return slices.Contains(bylineWords, next)
	}
	return !slices.Contains(afterPish, next) &&
		!slices.ContainsFunc(pishCompounds, func(stem string) bool { return strings.HasPrefix(next, stem) })
}
