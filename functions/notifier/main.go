// The notifier function sends the alerts that are due, every minute.
package main

import (
	"rasad/internal/app"
	"rasad/internal/deployed"
	"rasad/internal/lambdas"
)

func main() {
	deployed.Start(func(f lambdas.Function, a *app.App) any { return f.Notifier(a.Alerts.Drain) })
}
