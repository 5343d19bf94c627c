// Command rasad watches web pages for changes, on one machine.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"rasad/internal/cli"
)

// version is set by the linker in a release. Otherwise the Go tool's own stamp stands in.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	// Parsing makes much garbage and keeps little, so the collector would run every
	// few pages. This is never touched, and only raises the heap size that it waits for.
	ballast := make([]byte, 48<<20)
	status := cli.Run(ctx, os.Args[1:], cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Version: version})
	runtime.KeepAlive(ballast)
	os.Exit(status)
}
