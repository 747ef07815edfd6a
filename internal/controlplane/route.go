package controlplane

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/controlplane/preflight"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// route is the release to use for each minor, the target's included.
type route struct {
	target  kubeversion.Release
	byMinor map[int]kubeversion.Release
}

// position is where one host stands.
type position struct {
	host string
	// oldest and newest are among its components, and differ only while kubeadm is at work.
	oldest, newest kubeversion.Release
	// inFlight is the hop that it was taken in hand for, if it was.
	inFlight *kubeversion.Release
}

// hops are the releases that every host must still pass through, in order.
func (r route) hops(hosts []position) ([]kubeversion.Release, error) {
	from := slices.MinFunc(hosts, func(a, b position) int { return kubeversion.Compare(a.oldest, b.oldest) }).oldest
	lead := slices.MaxFunc(hosts, func(a, b position) int { return kubeversion.Compare(a.newest, b.newest) })
	switch {
	case r.target.Before(lead.newest):
		return nil, preflight.Downgrade(lead.host, lead.newest, r.target.String())
	case lead.newest.Minor > from.Minor+1:
		return nil, &step.Failure{
			Summary: "The control plane is more than one minor apart",
			Cause:   fmt.Errorf("%s runs %s, and another host %s, which kubeadm cannot upgrade from", lead.host, lead.newest, from),
			Remedy:  "Remove the older host from the cluster, and join it again.",
		}
	}
	var hops []kubeversion.Release
	var missing []string
	for minor := from.Minor + 1; minor <= r.target.Minor; minor++ {
		if release, ok := r.byMinor[minor]; !ok {
			missing = append(missing, kubeversion.Series(minor))
		} else if hops = append(hops, release); minor == lead.newest.Minor && release.Before(lead.newest) {
			return nil, step.Invalid("via", fmt.Errorf("it has %s, and %s runs %s already: name that release", release, lead.host, lead.newest))
		}
	}
	if len(missing) > 0 {
		return nil, &step.Failure{
			Summary: "Kubernetes cannot skip a minor", Attribute: "via",
			Cause:  fmt.Errorf("the way from %s to %s passes through %s", from, r.target, strings.Join(missing, ", ")),
			Remedy: "Name a release of each in `via`.",
		}
	}
	if len(hops) == 0 && from.Before(r.target) {
		hops = append(hops, r.target)
	}
	// The last host of a hop is at its release before it is finished, and one whose hop was taken back must still rejoin.
	if slices.ContainsFunc(hosts, func(h position) bool {
		return h.inFlight != nil && (len(hops) == 0 || *h.inFlight == from && lead.newest == from)
	}) {
		hops = slices.Insert(hops, 0, from)
	}
	return hops, nil
}

func joinHops(hops []kubeversion.Release) string {
	texts := make([]string, len(hops))
	for i, hop := range hops {
		texts[i] = hop.String()
	}
	return strings.Join(texts, ", then ")
}

// checkLeftBehind refuses a target that an API server which is not upgraded could not run beside.
func (r route) checkLeftBehind(excluded map[string]kubeversion.Release) (err error) {
	for node, release := range excluded {
		if r.target.Minor > release.Minor+1 {
			err = errors.Join(err, &step.Failure{
				Summary: "Excluded host " + node + " would fall too far behind", Attribute: "exclude",
				Cause:  fmt.Errorf("it stays at %s, and API servers may differ by one minor at most", release),
				Remedy: "Bring it back, or remove it from the cluster and from etcd.",
			})
		}
	}
	return err
}
