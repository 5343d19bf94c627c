// The crawler function works on batches of jobs from the queue.
package main

import (
	"rasad/internal/app"
	"rasad/internal/deployed"
	"rasad/internal/lambdas"
)

func main() {
	deployed.Start(func(f lambdas.Function, a *app.App) any { return f.Crawler(a.Worker.Handle) })
}
