// Command cmd runs the demo in a temporary directory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/term"

	"rasad/internal/demo"
)

func main() {
	exit := flag.Bool("exit", !term.IsTerminal(int(os.Stdout.Fd())), "exit at the end, in place of serving the dashboard; the default when the output is not a terminal")
	listen := flag.String("listen", "127.0.0.1:0", "where to serve the dashboard")
	flag.Parse()
	if *exit {
		*listen = ""
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	dir, err := os.MkdirTemp("", "rasad-demo-")
	if err == nil {
		err = errors.Join(demo.Run(ctx, demo.Options{Dir: dir, Listen: *listen}, os.Stdout), os.RemoveAll(dir))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}
