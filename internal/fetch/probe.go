package fetch

import (
	"context"
	"errors"
	"net/http"
	"time"

	"rasad/internal/monitor"
)

// Verdict is what a link check found.
type Verdict string

// The verdicts. A link is unknown when we were kept from finding out.
const (
	LinkOK      Verdict = "ok"
	LinkBroken  Verdict = "broken"
	LinkUnknown Verdict = "unknown"
)

// LinkResult is the outcome of a Probe.
type LinkResult struct {
	Verdict Verdict
	// Status is 0 when no answer came.
	Status int
	// Failure says why the link is not OK.
	Failure *monitor.Error
	// RetryAfter is how long the site asked us to stay away: a day at most.
	RetryAfter time.Duration
}

// Probe checks that a link leads somewhere, within the time of one page: by
// HEAD, then by GET if that fails. The error is for ctx ending or a fault of ours.
func (c *Client) Probe(ctx context.Context, req Request) (LinkResult, error) {
	started := time.Now()
	sniff := func(_ context.Context, _ *Response, answer *http.Response) error {
		if c.showsBrowserCheck(answer) {
			return browserCheckFailure()
		}
		return nil
	}
	// HEAD leaves time for GET, yet outlasts a robots.txt that hangs.
	x := exchange{req, http.MethodHead, acceptPage, c.pageTimeout * 3 / 4, sniff}
	r, err := c.do(ctx, x)
	if err == nil && r.State == monitor.Down && !r.forbidden && r.Failure.Code != DNSFailure {
		x.method, x.timeout = http.MethodGet, c.pageTimeout-time.Since(started)
		r, err = c.do(ctx, x)
	}
	if refused, ok := errors.AsType[*monitor.Error](err); ok && refused.Code == monitor.AddressNotAllowed {
		return LinkResult{Verdict: LinkUnknown, Failure: refused}, nil
	}
	if err != nil {
		return LinkResult{}, err
	}
	result := LinkResult{LinkBroken, r.Status, r.Failure, r.RetryAfter}
	switch {
	case r.State == monitor.OK:
		result.Verdict = LinkOK
	case r.State == monitor.Blocked, r.Status >= 600: // Some sites turn robots away with a status such as 999.
		result.Verdict = LinkUnknown
	}
	return result, nil
}
