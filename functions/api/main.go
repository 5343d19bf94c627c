// The api function serves Rasad's routes behind API Gateway.
package main

import (
	"rasad/internal/app"
	"rasad/internal/deployed"
	"rasad/internal/lambdas"
	"rasad/internal/server"
)

func main() {
	deployed.Start(func(f lambdas.Function, a *app.App) any { return f.API(lambdas.AtOwnAddress(server.New(a))) })
}
