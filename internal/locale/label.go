package locale

import (
	"cmp"

	"rasad/internal/monitor"
)

var events = map[monitor.EventType]Phrase{
	monitor.NewPage:               {"صفحهٔ جدید", "New page"},
	monitor.TitleChanged:          {"تغییر عنوان صفحه", "Title changed"},
	monitor.MetaChanged:           {"تغییر متادسکریپشن", "Meta description changed"},
	monitor.ContentChanged:        {"تغییر محتوا", "Content changed"},
	monitor.PageUpdated:           {"به\u200cروزرسانی صفحه", "Page updated"},
	monitor.PageDown:              {"از دسترس خارج شدن صفحه", "Page down"},
	monitor.PageBlocked:           {"مسدود شدن دسترسی به صفحه", "Page blocked"},
	monitor.PageRecovered:         {"بازگشت صفحه", "Page recovered"},
	monitor.SelectorUnmatched:     {"یافت نشدن بخش انتخاب‌شده", "Selector stopped matching"},
	monitor.IndexabilityChanged:   {"تغییر وضعیت ایندکس", "Indexability changed"},
	monitor.CanonicalChanged:      {"تغییر نشانی کنونیکال", "Canonical changed"},
	monitor.RedirectChanged:       {"تغییر ریدایرکت", "Redirect changed"},
	monitor.H1Changed:             {"تغییر تیتر اصلی (H1)", "H1 changed"},
	monitor.HreflangChanged:       {"تغییر نسخه\u200cهای زبانی (hreflang)", "Hreflang changed"},
	monitor.StructuredDataChanged: {"تغییر داده\u200cهای ساختاریافته", "Structured data changed"},
	monitor.PriceChanged:          {"تغییر قیمت", "Price changed"},
	monitor.AvailabilityChanged:   {"تغییر موجودی", "Availability changed"},
	monitor.RobotsTxtChanged:      {"تغییر robots.txt", "robots.txt changed"},
	monitor.SitemapChanged:        {"تغییر نقشهٔ سایت", "Sitemap changed"},
	monitor.CertificateExpiring:   {"نزدیک شدن انقضای گواهی امنیتی", "Certificate expiring"},
}

var bands = map[monitor.Band]Phrase{
	monitor.NoChange:       {"بدون تغییر", "No change"},
	monitor.MinorChange:    {"تغییر کم", "Minor change"},
	monitor.ModerateChange: {"تغییر متوسط", "Moderate change"},
	monitor.MajorChange:    {"تغییر زیاد", "Major change"},
}

var states = map[monitor.State]Phrase{
	monitor.Pending:   {"در انتظار بررسی", "Pending"},
	monitor.OK:        {"در دسترس", "OK"},
	monitor.Down:      {"خارج از دسترس", "Down"},
	monitor.Blocked:   {"مسدود", "Blocked"},
	monitor.OverLimit: {"بیش از سقف پلن", "Over the plan's limit"},
}

// Event returns an event type's label, or its name when it has none.
func (l Language) Event(t monitor.EventType) string { return cmp.Or(events[t].In(l), string(t)) }

// Band returns a band's label, which is empty for the empty band.
func (l Language) Band(b monitor.Band) string { return cmp.Or(bands[b].In(l), string(b)) }

// State returns a page state's label, or its name when it has none.
func (l Language) State(s monitor.State) string { return cmp.Or(states[s].In(l), string(s)) }
