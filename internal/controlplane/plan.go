package controlplane

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/controlplane/preflight"
	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// apiPatience is how long an API server may take over a first request before it counts as hung.
const apiPatience = 15 * time.Second

// Preflight implements step.Preflighter.
func (c *ControlPlane) Preflight(ctx context.Context) ([]step.Warning, error) {
	warnings := c.spec.Exclude.Warnings("It stays at its version. While its node is in the cluster, kubeadm leaves kube-proxy and CoreDNS at theirs: "+
		"once you have removed it, run `kubeadm upgrade apply phase addon all`.", c.spec.Names())
	if err := inspect(ctx, c.members); err != nil {
		// With no upgrade in sight, a host that is down or not yet made must not fail every plan.
		if !slices.ContainsFunc(c.members, func(m *member) bool { return m.InFlight() || m.declared != nil && m.oldest().Before(c.route.target) }) {
			err = step.Uncertain(err)
		}
		return warnings, err
	}
	hops, err := c.hops()
	if err != nil || len(hops) == 0 {
		return warnings, step.WithHeld(err, "Cannot plan the upgrade", c.held())
	}
	c.clients.Planned(c.route.target)
	found, err := c.checkCluster(ctx)
	if step.IsFailure(err) {
		return append(warnings, found...), step.WithHeld(err, "Cannot plan the upgrade", c.held())
	}
	return slices.Concat(warnings, found, c.preview(ctx, hops)), err
}

// checkCluster finds what the cluster has against the upgrade. An error that is no step.Failure means that it could not be asked.
func (c *ControlPlane) checkCluster(ctx context.Context) ([]step.Warning, error) {
	cluster, err := c.clients.Cluster()
	if err != nil {
		return nil, err
	}
	first, cancel := context.WithTimeout(ctx, apiPatience)
	defer cancel()
	reached, err := cluster.Locate(first)
	if err := errors.Join(c.checkHosts(reached), err); err != nil {
		return nil, err
	}
	return preflight.ForControlPlane(ctx, cluster, c.route.target)
}

// checkHosts wants `hosts` to be the whole control plane of the provider's cluster, and nothing else.
func (c *ControlPlane) checkHosts(cluster string) (err error) {
	var pods kubeversion.Pods
	byEndpoint := map[string]string{}
	for _, m := range c.members {
		if other, twice := byEndpoint[m.endpoint]; twice {
			return step.Invalid("hosts", fmt.Errorf("%s and %s are one host, whose API server is at %s", other, m.Name, m.endpoint))
		}
		if byEndpoint[m.endpoint] = m.Name; m.fault != "" {
			continue
		}
		if pods = m.pods; cluster != "" && m.cluster != cluster {
			return step.Invalid("hosts", fmt.Errorf("%s is of %s, and the provider's `kubernetes` reaches %s", m.Name, m.cluster, cluster))
		}
	}
	var unlisted []string
	excluded := map[string]kubeversion.Release{}
	for _, node := range slices.Sorted(maps.Keys(pods[kubeversion.APIServer])) {
		switch release, unknown := kubeversion.Parse(pods.Tag(kubeversion.APIServer, node)); {
		case byEndpoint[pods[kubeversion.APIServer][node].Annotations[endpointAnnotation]] != "":
		case !c.excludes(node):
			unlisted = append(unlisted, node)
		case unknown == nil:
			excluded[node] = release
		}
	}
	if len(unlisted) > 0 {
		err = &step.Failure{
			Summary: "The control plane has a host that is not listed", Attribute: "hosts",
			Cause:  fmt.Errorf("an API server runs on %s, and would be left behind", step.Names(unlisted)),
			Remedy: "Add it to `hosts`. If it is dead, name it in `exclude` too, or remove it from the cluster.",
		}
	}
	return errors.Join(err, c.route.checkLeftBehind(excluded))
}

// excludes takes a node's name with or without its domain, since a dead host cannot say which node it is.
func (c *ControlPlane) excludes(node string) bool {
	short, _, _ := strings.Cut(node, ".")
	return c.spec.Exclude.Has(node) || c.spec.Exclude.Has(short)
}

func (c *ControlPlane) preview(ctx context.Context, hops []kubeversion.Release) (warnings []step.Warning) {
	roll := c.newHop(hops).roll()
	if len(hops) > 1 || slices.ContainsFunc(roll.Units, rollout.Unit.NeedsWindow) {
		warnings = c.spec.Windows.Warnings(ctx, host.Clock(c.members[0]))
	}
	lines := []string{roll.Preview()}
	if len(hops) > 1 {
		lines[0] += " Every host finishes a hop before the next begins."
	}
	if c.members[0].hasEtcd() {
		lines = append(lines, "Before each hop, a snapshot of etcd is saved in "+c.spec.backupDir()+" on the first host.")
	} else {
		warnings = append(warnings, step.Warning{Summary: "No snapshot of etcd will be taken", Detail: "etcd is external to these hosts. Take one yourself before you apply."})
	}
	if c.spec.Commands.Install == nil {
		lines = append(lines, "The hosts' package source for Kubernetes moves to each minor in turn, and kubeadm is installed from it.")
	}
	if commands := host.SetAmong(c.spec.Commands.byName(), "install", "leave", "upgrade", "rejoin"); len(commands) > 0 {
		lines = append(lines, "Commands: "+strings.Join(commands, ", ")+".")
	}
	lines = append(lines, "kubeadm restarts each component, renews the certificates, rewrites the manifests and the kubelet's configuration, "+
		"and upgrades kube-proxy and CoreDNS. The kubelets stay as they are, and no host reboots.")
	return slices.Concat(warnings, c.availabilityWarnings(ctx, roll), []step.Warning{{
		Summary: fmt.Sprintf("The control plane will be upgraded to %s, on %s", joinHops(hops), step.Count(len(c.members), "host")),
		Detail:  strings.Join(lines, "\n"),
	}})
}

func (c *ControlPlane) availabilityWarnings(ctx context.Context, roll rollout.Roll) (warnings []step.Warning) {
	if hosts := len(c.spec.Hosts); hosts == 1 || hosts < kubeversion.SmallestSafe && c.members[0].hasEtcd() {
		detail := "With " + step.Count(hosts, "host") + ", nothing serves while etcd or an only API server restarts: for some minutes in each hop. Pods keep running."
		if hosts == 1 && c.spec.Commands.Leave != nil {
			detail += " kubeadm must still reach the API server after commands.leave."
		}
		warnings = append(warnings, step.Warning{Summary: "The API will be down", Detail: detail})
	}
	if i := slices.IndexFunc(roll.Units, func(unit rollout.Unit) bool { return unit.Progress == rollout.Behind }); i >= 0 {
		if obstacle := c.obstacle(ctx, c.members[i]); obstacle != "" {
			warnings = append(warnings, step.Warning{Summary: "The control plane cannot spare a host now", Detail: "The apply will wait for " + obstacle + "."})
		}
	}
	return warnings
}

// obstacle says what a host that is not yet in hand must wait for, going by the last look.
func (c *ControlPlane) obstacle(ctx context.Context, next *member) (waitingFor string) {
	for _, m := range c.members {
		if _, shortfall := m.shortfall(); shortfall != nil {
			return fmt.Sprintf("%s to serve (%s)", m.Name, shortfall)
		}
	}
	return c.etcdObstacle(ctx, next)
}
