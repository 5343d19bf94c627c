// Package server joins Rasad's HTTP edges into the one handler that both
// `rasad serve` and the API function run.
package server

import (
	"net/http"

	"rasad/internal/api"
	"rasad/internal/app"
)

// New returns the handler of every route.
func New(a *app.App) http.Handler { return api.New(a) }
