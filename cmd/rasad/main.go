// Command rasad watches web pages for changes, on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"rasad/internal/cli"
)

// version is set by the linker in a release.
var version = "devel"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Run(ctx, os.Args[1:], cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Version: version}))
}
