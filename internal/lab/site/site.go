// Package site runs machines that can hold a kubelet, each a set of namespaces with a root file system
// of its own, around a router that has no way out. It needs root and cgroup v1.
package site

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"

	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

// Site is a router, and the machines that have been started around it.
type Site struct {
	// Dir is removed with the site.
	Dir    string
	Router *namespace.Network
	// Lifetime ends with the site.
	Lifetime context.Context

	cgroups cgroups
	janitor *daemon.Janitor
	end     context.CancelFunc
	running sync.WaitGroup
}

// Start makes a site that lasts until [Site.Stop], or until this process ends. name starts that of its directory and its cgroups.
func Start(ctx context.Context, name string) (*Site, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("real kubelets need root")
	}
	dir, err := os.MkdirTemp("", name+"-")
	if err != nil {
		return nil, err
	}
	s := &Site{Dir: dir}
	if s.cgroups, err = cgroupsBelowSelf(filepath.Base(dir)); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	// Namespaces and their mounts end with their processes. These would not.
	const sweep = `rm -rf "$1" && shift && for cgroup; do [ ! -d "$cgroup" ] || find "$cgroup" -type d -delete || exit; done`
	if s.janitor, err = daemon.StartJanitor(sweep, append([]string{dir}, s.cgroups.dirs()...)...); err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	s.Lifetime, s.end = context.WithCancel(context.WithoutCancel(ctx))
	if err = s.cgroups.create(); err == nil {
		s.Router, err = namespace.NewNetwork(s.Lifetime)
	}
	if err != nil {
		return nil, errors.Join(err, s.Stop())
	}
	return s, nil
}

// Stop ends the machines, and removes all that the site made.
func (s *Site) Stop() error {
	s.end()
	s.running.Wait()
	return s.janitor.Sweep()
}
