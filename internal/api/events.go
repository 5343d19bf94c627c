package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"rasad/internal/monitor"
	"rasad/internal/view"
)

// InPeriod bounds a site's events by their updated_at.
type InPeriod struct {
	InSite
	Since time.Time `query:"since" doc:"The earliest updated_at, inclusive."`
	Until time.Time `query:"until" doc:"The latest updated_at, inclusive."`
}

// InEvents selects events.
type InEvents struct {
	InPeriod
	InLanguage
	Types []string `query:"type,explode" doc:"Event types; repeat the parameter, or separate them with commas."`
	Page  string   `query:"page" doc:"A page's id."`
}

func (in InEvents) filter() (monitor.EventFilter, error) {
	filter := monitor.EventFilter{PageID: in.Page, Since: in.Since, Until: in.Until}
	for name := range strings.FieldsFuncSeq(strings.Join(in.Types, ","), func(r rune) bool { return r == ',' }) {
		t, err := monitor.ParseEventType(name)
		if err != nil {
			return filter, err
		}
		filter.Types = append(filter.Types, t)
	}
	return filter, nil
}

type download struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (r routes) events() {
	type inList struct {
		InEvents
		InPaging
	}
	handle(r, route{"list-events", http.MethodGet, sitePath + "/events", 0, "events", "List events by updated_at, newest first"},
		func(ctx context.Context, actor monitor.Actor, in *inList) (view.List[view.Event], error) {
			filter, err := in.filter()
			if err != nil {
				return view.List[view.Event]{}, err
			}
			events, err := r.History.Events(ctx, actor, in.Site, filter, in.paging())
			lang := in.language()
			return view.NewList(events, func(e monitor.Event) view.Event { return view.NewEvent(e, lang) }), err
		})

	const csvPath = sitePath + "/events.csv"
	handleRaw(r, route{"export-events", http.MethodGet, csvPath, 0, "events", "Export events as CSV for Excel"},
		func(ctx context.Context, actor monitor.Actor, in *InEvents) (*download, error) {
			filter, err := in.filter()
			if err != nil {
				return nil, err
			}
			file, err := r.History.EventsCSV(ctx, actor, in.Site, filter, in.language())
			return &download{"text/csv; charset=utf-8", `attachment; filename="events.csv"`, file}, err
		})
	r.api.OpenAPI().Paths[csvPath].Get.Responses["200"].Content = map[string]*huma.MediaType{
		"text/csv": {Schema: &huma.Schema{Type: huma.TypeString}},
	}

	handle(r, route{"get-summary", http.MethodGet, sitePath + "/summary", 0, "events", "Count events by day, type and band; the default is the last 30 days"},
		func(ctx context.Context, actor monitor.Actor, in *InPeriod) (view.Summary, error) {
			summary, err := r.History.Summary(ctx, actor, in.Site, in.Since, in.Until)
			return view.NewSummary(summary), err
		})
}
