// Package lab is a Kubernetes cluster that needs no root: a real etcd, API
// server, controller manager and scheduler on loopback, with simulated nodes.
//
// Tests get one from [Shared] or [Private], and give themselves a namespace and
// a [Pool] of nodes in it. An [Observer] judges an upgrade from the outside.
package lab

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/lab/daemon"
	"terraform.local/terraform-provider-upgrade/internal/lab/namespace"
)

const (
	// patience bounds every wait of the lab's own. It allows for a busy machine.
	patience     = 3 * time.Minute
	pollInterval = 50 * time.Millisecond
)

// Options adjusts a cluster. The zero value is ready to use.
type Options struct {
	// APIServerFlags are added to kube-apiserver's.
	APIServerFlags []string
	// NoControllers leaves out all but etcd and the API server.
	NoControllers bool
	// Network is where the API server finds addresses other than loopback. Without one, it is refused them.
	Network *namespace.Network
}

// Cluster is a running control plane and its simulated nodes.
type Cluster struct {
	Credentials
	// Host is the API server's URL.
	Host string
	// Kubeconfig is the path of a file whose one context is [ContextName].
	Kubeconfig string
	// Config and Client act as the administrator, with no rate limit.
	Config *rest.Config
	Client *kubernetes.Clientset
	// Dir holds the cluster's data and logs until it stops.
	Dir string

	etcd, apiServer *daemon.Daemon
	apiServerFlags  []string

	daemons []*daemon.Daemon
	janitor *daemon.Janitor
	kubelet *kubelet
	logFile *os.File
	log     *slog.Logger

	// lifetime ends the simulation's goroutines, which background counts.
	lifetime   context.Context
	end        context.CancelFunc
	background sync.WaitGroup

	mu         sync.Mutex
	nodes      map[string]*Node
	nodesAdded int
	reboots    []reboot
}

// Start returns a cluster with no nodes. ctx bounds only the start; the
// cluster runs until [Cluster.Stop], or until this process ends.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	dir, err := os.MkdirTemp("", "lab-")
	if err != nil {
		return nil, err
	}
	janitor, err := daemon.StartJanitor(`rm -rf "$1"`, dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	logFile, err := os.Create(filepath.Join(dir, "simulation.log"))
	if err != nil {
		return nil, errors.Join(err, janitor.Sweep())
	}
	c := &Cluster{
		Dir:     dir,
		janitor: janitor,
		logFile: logFile,
		log:     slog.New(slog.NewTextHandler(logFile, nil)),
		nodes:   map[string]*Node{},
	}
	c.lifetime, c.end = context.WithCancel(context.WithoutCancel(ctx))

	if err := c.startControlPlane(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the control plane: %w", err), c.Stop())
	}
	if options.NoControllers {
		return c, nil
	}
	if err := c.startKubelet(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the simulated kubelet: %w", err), c.Stop())
	}
	return c, nil
}

// Stop ends the cluster's programs and removes its files.
func (c *Cluster) Stop() error {
	c.end()
	c.background.Wait()
	for _, d := range slices.Backward(c.daemons) {
		d.Stop()
	}
	return errors.Join(c.logFile.Close(), c.janitor.Sweep())
}

// repeat calls pass until ctx ends. A failed pass is logged, and the next one
// tries again. The returned channel is closed after the last pass.
func (c *Cluster) repeat(ctx context.Context, subject string, pass func(context.Context) error) <-chan struct{} {
	done := make(chan struct{})
	c.background.Go(func() {
		defer close(done)
		wait.UntilWithContext(ctx, func(ctx context.Context) {
			if err := pass(ctx); err != nil {
				c.log.Warn(subject, "error", err)
			}
		}, pollInterval)
	})
	return done
}

func await(ctx context.Context, what string, condition wait.ConditionWithContextFunc) error {
	if err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, condition); err != nil {
		return fmt.Errorf("waiting for %s: %w", what, err)
	}
	return nil
}
