package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/evict"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/record"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/roster"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// checkPermissions asks for each write of a roll.
func (p Pool) checkPermissions(ctx context.Context, roll evict.Simulation) error {
	const leases = "leases.coordination.k8s.io"
	wanted := slices.Concat(
		kube.Permissions("", "nodes", "", "get", "patch"),
		kube.Permissions(p.Store.Namespace, "configmaps", "", "create"),
		kube.Permissions(p.Store.Namespace, "configmaps", p.Store.Name, "update"),
		kube.Permissions(p.Store.Namespace, leases, "", "create"),
		kube.Permissions(p.Store.Namespace, leases, p.Store.Name, "get", "update", "delete"),
	)
	if namespace := p.Target.NodeAccess.PodNamespace(); namespace != "" {
		wanted = append(wanted, kube.Permissions(namespace, "pods", "", "create", "get", "delete")...)
	}
	evictions, err := p.inEach(ctx, roll.Namespaces, "pods/eviction", "create")
	if err != nil {
		return err
	}
	restarts, err := p.inEach(ctx, roll.Restarts, "deployments.apps", "patch")
	if err != nil {
		return err
	}
	wanted = slices.Concat(wanted, evictions, restarts)
	missing, err := p.Cluster.Missing(ctx, wanted)
	if err != nil || len(missing) > 0 {
		return cmp.Or(err, p.lacksPermissions("kubernetes", missing))
	}
	if missing, err = p.Capacity.MissingPermissions(ctx); err != nil || len(missing) > 0 {
		return cmp.Or(err, p.lacksPermissions("management_cluster", missing))
	}
	return nil
}

// inEach gives a permission for each namespace, or none if it is granted in all.
func (p Pool) inEach(ctx context.Context, namespaces []string, resource, verb string) (wanted []kube.Permission, _ error) {
	if len(namespaces) == 0 {
		return nil, nil
	}
	if missing, err := p.Cluster.Missing(ctx, kube.Permissions("", resource, "", verb)); err != nil || len(missing) == 0 {
		return nil, err
	}
	for _, namespace := range namespaces {
		wanted = append(wanted, kube.Permissions(namespace, resource, "", verb)...)
	}
	return wanted, nil
}

func (p Pool) lacksPermissions(attribute string, missing []kube.Permission) error {
	names := make([]string, len(missing))
	for i, permission := range missing {
		names[i] = permission.String()
	}
	return &step.Failure{
		Kind: "permission", Objects: names,
		Summary: "Pool " + p.Target.Name + " lacks permissions",
		Cause:   fmt.Errorf("the provider's `%s` identity may not %s", attribute, strings.Join(names, ", ")),
		Remedy:  "Grant them. If plans run under an identity that only reads, set the provider's skip_permission_check.",
	}
}

// unreadable makes a refusal to read definite, so that it fails the plan.
func (p Pool) unreadable(err error) error {
	if !apierrors.IsForbidden(err) {
		return err
	}
	return &step.Failure{Kind: "permission", Summary: "Pool " + p.Target.Name + " lacks permissions", Cause: err, Remedy: "Grant it, then plan again."}
}

// checkLogins fails on outdated nodes that deny access over SSH. One that does not answer in time is left to the apply.
func (p Pool) checkLogins(ctx context.Context, now *roster.Roster) error {
	const patience = 15 * time.Second
	access := p.Target.NodeAccess
	if access == nil || access.SSH == nil {
		return nil
	}
	dialer, err := p.SSH()
	if err != nil {
		return nil // checkAccess reports it.
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	nodes, causes := now.Outdated(), map[string]error{}
	for i, err := range parallel.Map(nodes, func(node record.Node) error {
		_, err := dialer.Host(node.Name, kube.NodeAddress(node.Node, access.AddressType())).Run(ctx, host.Command{Script: "true"})
		return step.Denials(err)
	}) {
		causes[nodes[i].Name] = err
	}
	return host.Unreadable(causes)
}
