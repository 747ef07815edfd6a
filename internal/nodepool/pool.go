// Package nodepool changes the nodes of a Kubernetes pool without an outage.
// Its steps are Strategy, Surge, Drain, ScaleIn and Replace.
package nodepool

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"terraform.local/terraform-provider-upgrade/internal/health"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/capacity"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/preflight"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/update"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Clients are the connections that a pool may need.
type Clients struct {
	Cluster *kube.Cluster
	// Management is the cluster that runs Cluster API.
	Management func() (*kube.Cluster, error)
	SSH        func() (*host.Dialer, error)
	Health     health.Dependencies
	// Queues and ControlPlaneTurn are shared by all pools of the cluster.
	Queues           *evict.Queues
	ControlPlaneTurn *update.Turn
	// PlannedServers is the release to which this plan takes the control plane, if it does.
	PlannedServers *kubeversion.Release
	// PlanOnlyReads means that a plan's identity says nothing of what apply may do.
	PlanOnlyReads bool
}

// Pool is a policy applied to a cluster.
type Pool struct {
	target    *policy.Target
	clients   Clients
	cluster   *kube.Cluster
	store     *record.Store
	capacity  capacity.Source
	updates   update.Pool
	preflight preflight.Pool
}

// Open reads a `nodepool` string, and sends no request.
func Open(encoded string, clients Clients) (*Pool, error) {
	target, err := policy.Parse(encoded)
	if err != nil {
		return nil, err
	}
	store := record.NewStore(clients.Cluster, target)
	p := &Pool{target: target, clients: clients, cluster: clients.Cluster, store: store, capacity: capacity.Open(target, store, clients.Management)}
	p.updates = update.Pool{Target: target, Cluster: p.cluster, Store: store, SSH: clients.SSH, Runner: &update.Runner{}}
	p.preflight = preflight.Pool{
		Target: target, Cluster: p.cluster, Store: store, Capacity: p.capacity, Roster: p.liveRoster,
		Queues: clients.Queues, SSH: clients.SSH, PlanOnlyReads: clients.PlanOnlyReads, PlannedServers: clients.PlannedServers,
	}
	return p, nil
}

// Preflight is what a plan of the pool would find, as data.
func (p *Pool) Preflight(ctx context.Context) (preflight.Result, error) {
	return p.preflight.Result(ctx)
}

// Locate implements step.Locator.
func (p *Pool) Locate(ctx context.Context) (string, error) { return p.cluster.Locate(ctx) }

// exclusively runs work as the pool's one writer, on a roster taken under the
// lease. An error that is no step.Failure gets the summary "Pool NAME <failed>".
func (p *Pool) exclusively(ctx context.Context, failed string, work func(context.Context, *roster.Roster) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	ctx, flush := p.cluster.WithEvents(ctx, p.eventSubject)
	defer flush()

	err := p.cluster.WithLease(ctx, p.store.Namespace, p.store.Name, func(ctx context.Context) error {
		now, err := p.liveRoster(ctx)
		if err != nil {
			return err
		}
		return work(ctx, now)
	})
	return p.withHeld(ctx, err, "Pool "+p.target.Name+" "+failed)
}

// withHeld ends an error with what stays out of its normal state.
func (p *Pool) withHeld(ctx context.Context, err error, summary string) error {
	now := &roster.Roster{Target: p.target, Record: p.store.Latest()}
	if err != nil && len(now.Record.Units) > 0 {
		// Only the nodes can say which are cordoned, and an interrupted run must say it too.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		if live, err := p.liveRoster(ctx); err == nil {
			now = live
		}
	}
	return step.WithHeld(err, summary, now.Held())
}

func (p *Pool) eventSubject(node string) corev1.ObjectReference {
	if node == "" {
		return corev1.ObjectReference{APIVersion: "v1", Kind: "ConfigMap", Namespace: p.store.Namespace, Name: p.store.Name}
	}
	// Like the kubelet's events, which kubectl describe finds by this UID.
	return corev1.ObjectReference{APIVersion: "v1", Kind: "Node", Name: node, UID: types.UID(node)}
}

// observe is the Observe of a step that follows the strategy.
func (p *Pool) observe(ctx context.Context, pending func(*roster.Roster) []string) (step.Status, error) {
	now, err := p.liveRoster(ctx)
	if err != nil {
		return step.Status{}, err
	}
	if now.Record.Target != p.target.Digest {
		return step.Status{Pending: []string{"pool " + p.target.Name + ": it has yet to reach the target that is configured now"}}, nil
	}
	return step.Status{Pending: pending(now)}, nil
}

// liveRoster reads the API server itself, so it shows every earlier write.
func (p *Pool) liveRoster(ctx context.Context) (*roster.Roster, error) {
	current, err := p.store.Load(ctx)
	if err != nil {
		return nil, err
	}
	nodes, err := p.cluster.ListNodes(ctx)
	if err != nil {
		return nil, err
	}
	return roster.New(p.target, current, nodes, p.capacity.IsSpare)
}

// cachedRoster is a roster from memory, which may lag.
func (p *Pool) cachedRoster(view *kube.View) (*roster.Roster, error) {
	now, err := roster.New(p.target, p.store.Latest(), kube.Listed(view.Nodes.List(labels.Everything())), p.capacity.IsSpare)
	if err == nil {
		now.MayLag = true
	}
	return now, err
}
