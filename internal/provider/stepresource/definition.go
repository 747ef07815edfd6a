// Package stepresource maps Terraform's plan and CRUD onto a step.Step.
package stepresource

import (
	"context"
	"maps"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/listdefault"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/provider/clients"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// schemaVersion is the format of every step's state. Terraform itself
	// refuses state with a newer one.
	schemaVersion = 1

	defaultReadTimeout = 5 * time.Minute
)

// Values are attribute values by name.
type Values map[string]attr.Value

// Definition describes one resource. M is its model: a plain struct whose json
// tags name the Inputs. The functions see only models that are wholly known,
// and those marked optional may be nil.
type Definition[M any, S step.Step] struct {
	// Name follows "upgrade_" in the resource type.
	Name        string
	Description string
	// Timeout is the default for create, update and delete.
	Timeout time.Duration

	// Inputs have no defaults and are not computed. Write-only ones are null in
	// Read and Delete.
	Inputs map[string]schema.Attribute
	// Validate (optional) judges the inputs alone.
	Validate func(M) error
	// Identity (optional) returns the inputs that name the live object, by
	// attribute. Changing one is a plan error.
	Identity func(M) (map[string]string, error)
	// Subject (optional) tells this resource's progress from that of others of its type, as a pool's name does.
	Subject func(M) string
	// Undoes (optional) names the live object on which a destroy acts, such as "pool kube-system/workers".
	Undoes func(M) string
	// Build makes the step. It should not reach the live system.
	Build func(context.Context, *clients.Set, M) (S, error)
	// Situate (optional) tells a step that is to be checked or run what its inputs do not.
	Situate func(S, Situation[M]) S
	// Late (optional) names an input without which Preflight can run. While it is unknown, Identity and Build get its zero value.
	Late string
	// StableFor (optional) is the longest input of that name, which must fit in the timeouts.
	StableFor func(M) time.Duration
	// PreflightEveryPlan also runs Preflight when the step will not run.
	PreflightEveryPlan bool

	// Derived outputs follow from the configuration and its files, and are
	// known in the plan. A change in one runs the step.
	Derived map[string]schema.Attribute
	Derive  func(M) (Values, error)

	// Results are outputs that come from the live system, after a run and at
	// each Read. They are unknown in the plan when the step will run.
	Results map[string]schema.Attribute
	Report  func(context.Context, S) (Values, error)

	// Import (optional) returns the inputs that an import ID stands for.
	Import func(id string) (Values, error)
}

// Situation is where a step stands in its configuration.
type Situation[M any] struct {
	// Previous holds the inputs of its last successful run, and is zero if its state has none.
	Previous M
	// Follows means that `after` is not empty.
	Follows bool
}

// New returns the resource for a definition.
func New[M any, S step.Step](definition Definition[M, S]) resource.Resource {
	r := &stepResource[M, S]{Definition: definition, clients: clients.Unknown()}
	if definition.Import != nil {
		return importable[M, S]{r}
	}
	return r
}

type stepResource[M any, S step.Step] struct {
	Definition[M, S]
	clients *clients.Set
}

func (r *stepResource[M, S]) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + r.Name
}

func (r *stepResource[M, S]) Configure(_ context.Context, req resource.ConfigureRequest, _ *resource.ConfigureResponse) {
	if set, ok := req.ProviderData.(*clients.Set); ok {
		r.clients = set
	}
}

func (r *stepResource[M, S]) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	limit := " Defaults to `" + r.Timeout.String() + "`."
	attributes := map[string]schema.Attribute{
		"after": schema.SetAttribute{
			Optional:    true,
			ElementType: types.StringType,
			MarkdownDescription: "Any strings, usually the receipts of earlier steps. This step runs after them, " +
				"and again whenever one changes. One whose first word is `mock` is refused at apply.",
		},
		"receipt": schema.StringAttribute{
			Computed:            true,
			MarkdownDescription: "A new value after each successful run. Put it in the `after` of the next step.",
		},
		"pending": schema.ListAttribute{
			Computed:    true,
			ElementType: types.StringType,
			// A default applies before the framework compares plan and state, so
			// pending work makes every computed attribute unknown by itself.
			Default:             listdefault.StaticValue(pendingList(nil)),
			MarkdownDescription: "The work that the last refresh found undone. Any entry makes the step run.",
		},
		"timeouts": timeouts.Attributes(ctx, timeouts.Opts{
			Create: true, CreateDescription: "How long the first run may take." + limit,
			Update: true, UpdateDescription: "How long a later run may take." + limit,
			Delete: true, DeleteDescription: "How long destroy may take." + limit,
			Read: true, ReadDescription: "How long a refresh, or the checks of a plan, may take. Defaults to `" +
				defaultReadTimeout.String() + "`.",
		}),
	}
	maps.Copy(attributes, r.Inputs)
	maps.Copy(attributes, r.Derived)
	maps.Copy(attributes, r.Results)
	resp.Schema = schema.Schema{Version: schemaVersion, MarkdownDescription: r.Description, Attributes: attributes}
}

// model decodes the inputs of a configuration or a state.
func (r *stepResource[M, S]) model(object tftypes.Value) (M, error) {
	return attrs.Decode[M](object, func(name string) bool { return r.Inputs[name] != nil })
}

func (r *stepResource[M, S]) build(ctx context.Context, object tftypes.Value) (S, error) {
	model, err := r.model(object)
	if err != nil {
		var none S
		return none, err
	}
	return r.Build(ctx, r.clients, model)
}

func (r *stepResource[M, S]) situate(ctx context.Context, built S, config tfsdk.Config, state tfsdk.State) (S, error) {
	if r.Situate == nil {
		return built, nil
	}
	var after types.Set
	config.GetAttribute(ctx, path.Root("after"), &after)
	situation := Situation[M]{Follows: len(after.Elements()) > 0}
	var err error
	if !state.Raw.IsNull() {
		situation.Previous, err = r.model(state.Raw)
	}
	return r.Situate(built, situation), err
}

func (r *stepResource[M, S]) typeName() string { return "upgrade_" + r.Name }
