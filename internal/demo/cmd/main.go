// Command cmd runs the demo in a temporary directory.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"

	"rasad/internal/demo"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	dir, err := os.MkdirTemp("", "rasad-demo-")
	if err == nil {
		err = errors.Join(demo.Run(ctx, dir, os.Stdout), os.RemoveAll(dir))
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}
