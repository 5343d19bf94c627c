package cli

import (
	"context"
	"net"

	"rasad/internal/machine"
	"rasad/internal/monitor"
)

type serveCommand struct {
	Listen     string `default:"127.0.0.1:8080" env:"RASAD_LISTEN" placeholder:"HOST:PORT" help:"Where to listen (${default})."`
	NoSchedule bool   `help:"Crawl nothing in the background, baselines included; leave that to 'rasad cycle'."`
}

func (c *serveCommand) Help() string {
	return "On an empty store it creates an organisation, and prints its owner key once. " +
		"It stops cleanly on an interrupt, and after a restart catches up the current cycle."
}

func (c *serveCommand) Run(ctx context.Context, in *invocation) error {
	return in.withMachine(ctx, machine.StoreFile, func(m *machine.Machine) error {
		// Listening comes first, so that a busy port does not cost the one showing of the key.
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", c.Listen)
		if err != nil {
			return err
		}
		defer listener.Close()
		if err := createFirstOrg(ctx, in, m); err != nil {
			return err
		}
		in.printf("Rasad is listening on http://%s\n", listener.Addr())
		if err := in.out.Flush(); err != nil {
			return err
		}
		return m.Serve(ctx, listener, !c.NoSchedule)
	})
}

func createFirstOrg(ctx context.Context, in *invocation, m *machine.Machine) error {
	if has, err := m.Accounts.HasOrgs(ctx); err != nil || has {
		return err
	}
	org, key, err := m.Accounts.CreateOrg(ctx, "My organisation", monitor.Pro, "")
	if err != nil {
		return err
	}
	in.printf("Created the organisation %s, on the plan %s. Its owner key is shown only this once:\n\n  %s\n\n", org.ID, org.Plan, key.Token)
	return nil
}
