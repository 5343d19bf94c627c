package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"time"

	"rasad/internal/demo/shop"
	"rasad/internal/fetch"
	"rasad/internal/machine"
	"rasad/internal/monitor"
)

const plan = monitor.Pro

// stage is the shop and a Rasad on loopback, with a clock that the demo moves.
type stage struct {
	shop    *shop.Shop
	shopURL string
	rasad   *machine.Machine
	// apiURL and key reach the API, and sitePath is the shop's route in it.
	apiURL, key, sitePath string
	ahead                 atomic.Int64
	close                 func()
}

func newStage(ctx context.Context, dir string) (*stage, error) {
	s := &stage{shop: shop.New()}
	var err error
	s.rasad, err = machine.Open(ctx, machine.Config{
		Dir: dir, Now: s.now, Logger: slog.Default(),
		Fetch: fetch.Options{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}},
	})
	if err != nil {
		return nil, err
	}
	_, key, err := s.rasad.Accounts.CreateOrg(ctx, "چای‌خانهٔ باران", plan, "")
	if err != nil {
		return nil, errors.Join(err, s.rasad.Close())
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, s.rasad.Close())
	}
	web := httptest.NewServer(s.shop)
	s.key, s.apiURL, s.shopURL = key.Token, "http://"+listener.Addr().String(), web.URL

	ctx, stop := context.WithCancel(ctx)
	served := make(chan error, 1)
	go func() { served <- s.rasad.Serve(ctx, listener, false) }()
	s.close = func() {
		stop()
		if err := errors.Join(<-served, s.rasad.Close()); err != nil {
			slog.Error("stop the demo", "error", err)
		}
		web.Close()
	}
	return s, nil
}

func (s *stage) now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())).UTC() }

// advance moves the clock, and returns the new time.
func (s *stage) advance(d time.Duration) time.Time {
	s.ahead.Add(int64(d))
	return s.now()
}

// call sends one request to the API, and decodes the answer into result.
func (s *stage) call(ctx context.Context, method, path string, body, result any) error {
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, method, s.apiURL+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+s.key)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusBadRequest {
		problem, _ := io.ReadAll(resp.Body)
		return fmt.Errorf("%s %s: %s", method, path, problem)
	}
	return json.NewDecoder(resp.Body).Decode(result)
}

// cycle runs one automatic cycle, and prints its summary after the heading.
func (s *stage) cycle(ctx context.Context, out io.Writer, heading string) error {
	report, err := s.rasad.Cycle(ctx, plan, func(machine.Report) {})
	if err == nil {
		fmt.Fprintf(out, "\n%s: %d pages checked, %d new versions, %d events.\n", heading, report.Done.Checked, report.Done.Changed, report.Done.Events)
	}
	return err
}
