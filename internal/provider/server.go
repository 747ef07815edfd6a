package provider

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform.local/terraform-provider-upgrade/internal/provider/limits"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// NewServer returns the provider as Terraform meets it.
func NewServer(version string) tfprotov6.ProviderServer {
	framework := providerserver.NewProtocol6(upgradeProvider{version: version})()
	return server{framework, sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
		return framework.GetProviderSchema(context.Background(), &tfprotov6.GetProviderSchemaRequest{})
	})}
}

// server applies package limits around the framework. A validator inside would be too late: the framework
// goes through every entry whatever a validator says, and its own errors quote values whole.
// Terraform validates a block before each other use of its configuration.
type server struct {
	tfprotov6.ProviderServer
	schemas func() (*tfprotov6.GetProviderSchemaResponse, error)
}

// oversized leaves it to the framework to report a request that cannot be read.
func oversized(schema *tfprotov6.Schema, config *tfprotov6.DynamicValue) (refusals []*tfprotov6.Diagnostic) {
	if schema == nil || config == nil {
		return nil
	}
	block, err := config.Unmarshal(schema.ValueType())
	if err != nil {
		return nil
	}
	for _, failure := range step.Failures(limits.Check(block), "Invalid configuration") {
		// With an attribute's path, Terraform would print all of its source.
		refusals = append(refusals, &tfprotov6.Diagnostic{Severity: tfprotov6.DiagnosticSeverityError, Summary: failure.Summary, Detail: failure.Detail()})
	}
	limits.Shorten(refusals)
	return refusals
}

func (s server) ValidateProviderConfig(ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	schemas, err := s.schemas()
	if err != nil {
		return nil, err
	}
	if refusals := oversized(schemas.Provider, req.Config); refusals != nil {
		return &tfprotov6.ValidateProviderConfigResponse{Diagnostics: refusals}, nil
	}
	resp, err := s.ProviderServer.ValidateProviderConfig(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ValidateResourceConfig(ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	schemas, err := s.schemas()
	if err != nil {
		return nil, err
	}
	if refusals := oversized(schemas.ResourceSchemas[req.TypeName], req.Config); refusals != nil {
		return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: refusals}, nil
	}
	resp, err := s.ProviderServer.ValidateResourceConfig(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ValidateDataResourceConfig(ctx context.Context, req *tfprotov6.ValidateDataResourceConfigRequest) (*tfprotov6.ValidateDataResourceConfigResponse, error) {
	schemas, err := s.schemas()
	if err != nil {
		return nil, err
	}
	if refusals := oversized(schemas.DataSourceSchemas[req.TypeName], req.Config); refusals != nil {
		return &tfprotov6.ValidateDataResourceConfigResponse{Diagnostics: refusals}, nil
	}
	resp, err := s.ProviderServer.ValidateDataResourceConfig(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	resp, err := s.ProviderServer.ConfigureProvider(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) UpgradeResourceState(ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	resp, err := s.ProviderServer.UpgradeResourceState(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	resp, err := s.ProviderServer.ReadResource(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	resp, err := s.ProviderServer.PlanResourceChange(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	resp, err := s.ProviderServer.ApplyResourceChange(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	resp, err := s.ProviderServer.ImportResourceState(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}

func (s server) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	resp, err := s.ProviderServer.ReadDataSource(ctx, req)
	if err == nil {
		limits.Shorten(resp.Diagnostics)
	}
	return resp, err
}
