// Package typos is data.upgrade_unknown_keys.
package typos

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform.local/terraform-provider-upgrade/internal/provider/attrs"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// mostShown bounds the warnings, since the framework compares each with every other.
const mostShown = 20

// New returns the data source, which goes by the schemas of these resources.
func New(resources []func() resource.Resource) func() datasource.DataSource {
	return func() datasource.DataSource { return source{resources} }
}

type source struct{ resources []func() resource.Resource }

func (source) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_unknown_keys"
}

func (source) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Warns of each key in a module's variables that the provider's schema lacks, and names the nearest. Terraform drops " +
			"such a key from an attribute before the provider sees it. It reaches nothing, and stores nothing. " +
			"While a value is unknown, Terraform reads it only at apply.",
		Attributes: map[string]schema.Attribute{"variables": schema.DynamicAttribute{
			// A plan that defers the read would print every value once more.
			Required: true, Sensitive: true,
			MarkdownDescription: "An object with `{ value = ..., as = ... }` for each variable. `as` is the attribute that the value goes to, such as " +
				"`upgrade_nodepool_strategy.eviction`, with `*` for any entry of a map or a list. Or it is a list of the keys that the value may have.",
		}},
	}
}

func (s source) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	variables := parts(parts(req.Config.Raw)["variables"])
	schemas := s.schemas(ctx)
	var warnings []step.Warning
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		entry := parts(variables[name])
		want, err := typeOf(schemas, entry["as"])
		if _, given := entry["value"]; err != nil || !given {
			problems = append(problems, step.Invalid("variables."+name, errors.Join(errors.New("it needs `value`, and `as`"), err)))
			continue
		}
		warnings = append(warnings, unknownKeys(name, entry["value"], want)...)
	}
	if hidden := len(warnings) - mostShown; hidden > 0 {
		warnings = append(warnings[:mostShown], step.Warning{Summary: "And " + step.Count(hidden, "more unknown key"), Detail: "Correct those shown to see the rest."})
	}
	resp.Diagnostics.Append(attrs.Warnings(warnings)...)
	resp.Diagnostics.Append(attrs.Errors(errors.Join(problems...), "")...)
	// A stray key may hold anything, a password too.
	resp.State.Raw = tftypes.NewValue(resp.State.Schema.Type().TerraformType(ctx), map[string]tftypes.Value{"variables": tftypes.NewValue(tftypes.DynamicPseudoType, nil)})
}

// schemas has the type of each resource, by its name.
func (s source) schemas(ctx context.Context) tftypes.Object {
	all := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
	for _, build := range s.resources {
		var named resource.MetadataResponse
		var described resource.SchemaResponse
		r := build()
		r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: "upgrade"}, &named)
		r.Schema(ctx, resource.SchemaRequest{}, &described)
		all.AttributeTypes[named.TypeName] = described.Schema.Type().TerraformType(ctx)
	}
	return all
}

// typeOf reads an `as`.
func typeOf(schemas tftypes.Type, as tftypes.Value) (tftypes.Type, error) {
	if keys := parts(as); len(keys) > 0 {
		listed := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
		for _, key := range keys {
			var name string
			if err := key.As(&name); err != nil {
				return nil, err
			}
			listed.AttributeTypes[name] = tftypes.DynamicPseudoType
		}
		return listed, nil
	}
	var path string
	if err := as.As(&path); err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(path, ".") {
		if schemas = typeWithin(schemas, name); schemas == nil {
			return nil, fmt.Errorf("the provider has no attribute %.200q", path)
		}
	}
	return schemas, nil
}

// typeWithin is nil for a key that a type has no place for.
func typeWithin(outer tftypes.Type, key string) tftypes.Type {
	switch outer := outer.(type) {
	case tftypes.Object:
		return outer.AttributeTypes[key]
	case tftypes.Map:
		return outer.ElementType
	case tftypes.List:
		return outer.ElementType
	case tftypes.Set:
		return outer.ElementType
	}
	return nil
}

// parts are a value's fields or entries, or its elements by their index. Any other value has none.
func parts(value tftypes.Value) map[string]tftypes.Value {
	fields := map[string]tftypes.Value{}
	var elements []tftypes.Value
	if value.Type() == nil || value.As(&fields) == nil || value.As(&elements) != nil {
		return fields
	}
	fields = map[string]tftypes.Value{}
	for i, element := range elements {
		fields[strconv.Itoa(i)] = element
	}
	return fields
}

// unknownKeys leaves a value of the wrong kind for Terraform to refuse.
func unknownKeys(path string, value tftypes.Value, want tftypes.Type) (warnings []step.Warning) {
	found := parts(value)
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if inner := typeWithin(want, key); inner != nil {
			warnings = append(warnings, unknownKeys(path+"."+key, found[key], inner)...)
		} else if object, ok := want.(tftypes.Object); ok {
			warnings = append(warnings, step.Warning{
				Summary: "Unknown key " + path + "." + key,
				Detail:  strings.TrimSpace("It has no effect. " + step.Nearest(key, slices.Collect(maps.Keys(object.AttributeTypes)))),
			})
		}
	}
	return warnings
}
