package preflight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// checkPermissions asks for each write of a roll that evicts from these namespaces.
func (p Pool) checkPermissions(ctx context.Context, namespaces []string) error {
	const evictions, leases = "pods/eviction", "leases.coordination.k8s.io"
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
	everywhere, err := p.Cluster.Missing(ctx, kube.Permissions("", evictions, "", "create"))
	if err != nil {
		return err
	}
	if len(everywhere) > 0 {
		for _, namespace := range namespaces {
			wanted = append(wanted, kube.Permissions(namespace, evictions, "", "create")...)
		}
	}
	missing, err := p.Cluster.Missing(ctx, wanted)
	if err != nil || len(missing) > 0 {
		return cmp.Or(err, p.lacksPermissions("kubernetes", missing))
	}
	if missing, err = p.Capacity.MissingPermissions(ctx); err != nil || len(missing) > 0 {
		return cmp.Or(err, p.lacksPermissions("management_cluster", missing))
	}
	return nil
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
