// Command lab fetches the pinned tools, runs a lab to play with, or runs a
// demo. It expects to be started in the repository's root.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const usage = `usage:
  lab tools                           fetch the pinned tools and print their directory
  lab up -provider PATH               run a Kubernetes lab until Ctrl-C
  lab demo -provider PATH             upgrade a network function in a lab
  lab demo-ovn -provider PATH         upgrade OVN, carelessly and with the provider
  lab demo-config-dir -provider PATH  do the same for a service with a shared directory
  lab demo-kubernetes -provider PATH  upgrade a cluster that kubeadm has made`

// command is given the path of the built provider.
type command func(ctx context.Context, provider string) error

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := run(ctx, os.Args[1:])
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(usage)
	}
	switch args[0] {
	case "tools":
		return tools(ctx)
	case "up":
		return withProvider(ctx, args, inPlayground(up))
	case "demo":
		return withProvider(ctx, args, inPlayground(demo))
	case "demo-ovn":
		return withProvider(ctx, args, demoOVN)
	case "demo-config-dir":
		return withProvider(ctx, args, demoConfigDir)
	case "demo-kubernetes":
		return withProvider(ctx, args, demoKubernetes)
	default:
		return errors.New(usage)
	}
}

func tools(ctx context.Context) error {
	dir, err := toolchain.BinDir(ctx)
	if err != nil {
		return err
	}
	fmt.Println(dir)
	return nil
}

func withProvider(ctx context.Context, args []string, do command) error {
	flags := flag.NewFlagSet(args[0], flag.ExitOnError)
	provider := flags.String("provider", "", "the `path` of the built provider")
	if err := flags.Parse(args[1:]); err != nil {
		return err
	}
	if *provider == "" || flags.NArg() > 0 {
		return errors.New(usage)
	}
	return do(ctx, *provider)
}

func heading(format string, args ...any) {
	fmt.Printf("\n==> %s\n", fmt.Sprintf(format, args...))
}
