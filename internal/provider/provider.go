// Package provider is the provider block and the list of resources.
package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/cadence"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/provider/configdir"
	"terraform.local/terraform-provider-upgrade/internal/provider/controlplane"
	"terraform.local/terraform-provider-upgrade/internal/provider/hostrollout"
	"terraform.local/terraform-provider-upgrade/internal/provider/networkfunction"
	"terraform.local/terraform-provider-upgrade/internal/provider/nodepool"
	"terraform.local/terraform-provider-upgrade/internal/provider/ovn"
	"terraform.local/terraform-provider-upgrade/internal/provider/typos"
	"terraform.local/terraform-provider-upgrade/internal/provider/verification"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Address is the provider's source address.
const Address = "terraform.local/local/upgrade"

const (
	minLeaseDuration = time.Second
	maxLeaseDuration = time.Hour

	invalidBlock = "Invalid provider block"
)

type upgradeProvider struct{ version string }

func (p upgradeProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName, resp.Version = "upgrade", p.version
}

func (upgradeProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		nodepool.NewStrategy,
		nodepool.NewSurge,
		nodepool.NewDrain,
		networkfunction.New,
		verification.New,
		nodepool.NewScaleIn,
		nodepool.NewReplace,
		controlplane.New,
		ovn.NewGate,
		ovn.NewCentral,
		ovn.NewChassis,
		configdir.NewBackup,
		hostrollout.New,
		configdir.NewLock,
	}
}

func (p upgradeProvider) DataSources(ctx context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		ovn.NewStatus, configdir.NewStatus, nodepool.NewPreflight, controlplane.NewPreflight, cadence.New, typos.New(p.Resources(ctx)),
	}
}

func (upgradeProvider) ValidateConfig(_ context.Context, req provider.ValidateConfigRequest, resp *provider.ValidateConfigResponse) {
	// An attribute's own validator explains a value that cannot be decoded.
	if config, err := decode(req.Config); err == nil {
		resp.Diagnostics.Append(attrs.Errors(validate(config), invalidBlock)...)
	}
}

func (upgradeProvider) Configure(_ context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	config, err := decode(req.Config)
	set := clients.New(config)
	if errors.Is(err, attrs.ErrUnknown) {
		set, err = clients.Unknown(), nil
	}
	resp.Diagnostics.Append(attrs.Errors(err, invalidBlock)...)
	resp.ResourceData, resp.DataSourceData = set, set
}

func decode(config tfsdk.Config) (clients.Config, error) {
	return attrs.Decode[clients.Config](config.Raw, func(string) bool { return true })
}

func validate(config clients.Config) error {
	var problems []error
	if config.Kubernetes != nil {
		if err := config.Kubernetes.Validate(); err != nil {
			problems = append(problems, step.Invalid("kubernetes", err))
		}
	}
	if config.ManagementCluster != nil {
		if err := config.ManagementCluster.Validate(); err != nil {
			problems = append(problems, step.Invalid("management_cluster", err))
		}
	}
	if config.SSH != nil {
		problems = append(problems, config.SSH.Validate())
	}
	if lease := config.LeaseDuration.Or(minLeaseDuration); lease < minLeaseDuration || lease > maxLeaseDuration {
		problems = append(problems, step.Invalid("lease_duration", fmt.Errorf("%s is not from 1s to 1h", lease)))
	}
	return errors.Join(problems...)
}
