// Package networkfunction is the upgrade_network_function resource.
package networkfunction

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform.local/terraform-provider-upgrade/internal/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/stepresource"
	"terraform.local/terraform-provider-upgrade/internal/release"
)

// notInstalled is the status of a release with no revision.
const notInstalled = "not-installed"

type model struct {
	release.Spec
	Nodepool string `json:"nodepool"`
}

// New returns the resource.
func New() resource.Resource {
	return pinChart(stepresource.New(stepresource.Definition[model, *release.Step]{
		Name: "network_function",
		Description: "Installs, adopts or upgrades a Helm release once its node pool is up to date, waits until it is ready " +
			"and healthy, and rolls back if it is not. The plan says what will change. The `helm` CLI sees an ordinary release. " +
			"Destroy leaves it running, with a warning, unless `uninstall_on_destroy` is set.",
		Timeout:   30 * time.Minute,
		Inputs:    inputs(),
		Validate:  model.Validate,
		Identity:  identity,
		Undoes:    func(m model) string { return "release " + m.ID() },
		Build:     build,
		StableFor: func(m model) time.Duration { return time.Duration(m.StableFor) },
		Derived:   derived(),
		Derive:    derive,
		Results:   results(),
		Report:    report,
		Import:    importID,
	}))
}

func identity(m model) (map[string]string, error) {
	return map[string]string{"name": m.Name, "namespace": m.Namespace}, nil
}

func build(ctx context.Context, set *clients.Set, m model) (*release.Step, error) {
	cluster, err := set.Cluster()
	if err != nil {
		return nil, err
	}
	var guard release.Guard
	var pool *nodepool.Pool
	if m.Nodepool != "" {
		if pool, err = set.Pool(m.Nodepool); err != nil {
			return nil, err
		}
		guard = pool.Change
	}
	m.ChartDigest = pinnedDigest(ctx)
	built, err := release.New(cluster, m.Spec, guard)
	if err != nil {
		return nil, err
	}
	built.Health, built.Defined, built.Defines = set.Health(), set.Planned.Defined(), set.Planned.Define
	if pool != nil {
		built.Caution, built.Placement = pool.WindowWarnings, pool.UnfitNodes
	}
	return built, nil
}

func derive(m model) (stepresource.Values, error) {
	if !m.Local() {
		return stepresource.Values{chartDigest: types.StringNull()}, nil
	}
	source, err := m.LoadLocal()
	if err != nil {
		return nil, err
	}
	return stepresource.Values{chartDigest: types.StringValue(source.Digest)}, nil
}

func report(ctx context.Context, step *release.Step) (stepresource.Values, error) {
	info, err := step.Info(ctx)
	if errors.Is(err, release.ErrNotFound) {
		info.Status = notInstalled
	} else if err != nil {
		return nil, err
	}
	services, _ := types.ListValueFrom(ctx, types.StringType, append([]string{}, info.Services...)) // Strings always convert.
	return stepresource.Values{
		"services":      services,
		"revision":      types.Int64Value(int64(info.Revision)),
		"status":        types.StringValue(info.Status),
		"chart_version": types.StringValue(info.ChartVersion),
		"app_version":   types.StringValue(info.AppVersion),
	}, nil
}

func importID(id string) (stepresource.Values, error) {
	spec, err := release.ParseID(id)
	if err != nil {
		return nil, err
	}
	return stepresource.Values{"name": types.StringValue(spec.Name), "namespace": types.StringValue(spec.Namespace)}, nil
}
