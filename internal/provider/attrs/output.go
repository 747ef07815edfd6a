package attrs

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// Encode gives a value for each attribute, from a struct whose json tags name them.
func Encode[R any](ctx context.Context, attributes Attributes, result R) (map[string]attr.Value, error) {
	encoded, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	values := map[string]attr.Value{}
	for name, attribute := range attributes {
		value, err := tfprotov6.DynamicValue{JSON: fields[name]}.Unmarshal(attribute.GetType().TerraformType(ctx))
		if err == nil {
			values[name], err = attribute.GetType().ValueFromTerraform(ctx, value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return values, nil
}

// TextOutput is a computed string.
func TextOutput(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

// FlagOutput is a computed bool.
func FlagOutput(description string) schema.BoolAttribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: description}
}

// CountOutput is a computed whole number.
func CountOutput(description string) schema.Int64Attribute {
	return schema.Int64Attribute{Computed: true, MarkdownDescription: description}
}

// TextListOutput is a computed list of strings.
func TextListOutput(description string) schema.ListAttribute {
	return schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

// ObjectMapOutput is a computed map of objects.
func ObjectMapOutput(description string, attributes Attributes) schema.MapNestedAttribute {
	attribute := ObjectMap(description, attributes)
	attribute.Optional, attribute.Computed = false, true
	return attribute
}

// ObjectOutput is a computed object.
func ObjectOutput(description string, attributes Attributes) schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{Computed: true, MarkdownDescription: description, Attributes: attributes}
}

// ObjectListOutput is a computed list of objects.
func ObjectListOutput(description string, attributes Attributes) schema.ListNestedAttribute {
	attribute := ObjectList(description, attributes)
	attribute.Optional, attribute.Computed = false, true
	return attribute
}

// Findings is a computed list of step.Finding.
func Findings(description string) schema.ListNestedAttribute {
	return ObjectListOutput(description, Attributes{
		"kind":    TextOutput("One of the kinds in the guide."),
		"summary": TextOutput("One line, for people."),
		"detail":  TextOutput("The cause and the remedy, for people."),
		"objects": TextListOutput("All the objects or permissions that it is about."),
	})
}
