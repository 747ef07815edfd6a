package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"terraform.local/terraform-provider-upgrade/internal/lab/ovnlab"
	"terraform.local/terraform-provider-upgrade/internal/lab/workspace"
)

func demoOVN(ctx context.Context, provider string) error {
	heading("The control: upgrading OVN from %s to %s with apt alone", ovnlab.OldVersion, ovnlab.NewVersion)
	careless, err := underTraffic(ctx, func(l *ovnlab.Lab) error { return l.UpgradeCarelessly(ctx) })
	if err != nil {
		return err
	}
	fmt.Println("  It", careless)

	heading("The same upgrade on new hosts, with the provider")
	var freeze []byte
	gated, err := underTraffic(ctx, func(l *ovnlab.Lab) error {
		w, err := newExample(ctx, l.Dir(), provider, "demo-ovn", l.Variables())
		if err != nil {
			return err
		}
		if err := w.apply(ctx, os.Stdout, "-auto-approve"); err != nil {
			return err
		}
		events, err := os.ReadFile(filepath.Join(w.Dir, workspace.ProgressFile))
		freeze = regexp.MustCompile(`the longest freeze[^"]*`).Find(events)
		return err
	})
	if err != nil {
		return err
	}

	heading("What traffic through a router, an ACL and a load balancer saw")
	fmt.Printf("  With apt alone:     %s\n  With the provider:  %s\n", careless, gated)
	fmt.Printf("  New ports had to wait: %s\n", freeze)
	if len(gated.FirstFailures) > 0 {
		return fmt.Errorf("the upgrade lost traffic: %s", gated.FirstFailures[0])
	}
	return nil
}

// underTraffic upgrades a new lab of one central host and three chassis.
func underTraffic(ctx context.Context, upgrade func(*ovnlab.Lab) error) (report ovnlab.TrafficReport, err error) {
	l, err := ovnlab.Start(ctx, ovnlab.Spec{Central: 1, Chassis: 3})
	if err != nil {
		return report, err
	}
	traffic, err := l.StartTraffic(ctx)
	if err == nil {
		err = upgrade(l)
		report = traffic.Stop()
	}
	return report, errors.Join(err, l.Stop())
}
