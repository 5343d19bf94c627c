// The dispatcher function queues a plan's cycle when its EventBridge rule fires.
package main

import (
	"rasad/internal/app"
	"rasad/internal/deployed"
	"rasad/internal/lambdas"
)

func main() {
	deployed.Start(func(f lambdas.Function, a *app.App) any { return f.Dispatcher(a.Schedule.Dispatch) })
}
