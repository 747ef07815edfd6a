package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/lab/kubeadmlab"
)

func demoKubernetes(ctx context.Context, provider string) (err error) {
	heading("Making a cluster of Kubernetes %s with kubeadm: one control-plane host and two workers", kubeadmlab.V133)
	l, err := kubeadmlab.Start(ctx, kubeadmlab.Smallest)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Stop()) }()
	w, err := newExample(ctx, l.Dir(), provider, "demo-kubernetes", l.Variables())
	if err != nil {
		return err
	}
	witness, err := l.Watch(ctx)
	if err != nil {
		return err
	}

	heading("Upgrading it to %s", kubeadmlab.V134)
	applyErr := w.apply(ctx, os.Stdout, "-auto-approve")
	report, stopErr := witness.Stop(ctx)
	versions, err := l.Versions(ctx)
	if err := errors.Join(applyErr, stopErr, err); err != nil {
		return err
	}

	heading("What runs now")
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		fmt.Printf("  %-32s %s\n", name, versions[name])
	}
	heading("What an application's client and an API client saw")
	fmt.Printf("  %s.\n  With one control-plane host, the API is down while it restarts. The application is not.\n", report)
	if report.Requests.Failed+report.LostWrites > 0 {
		return fmt.Errorf("the upgrade caused an outage: %v", report.Requests.FirstFailures)
	}
	return nil
}
