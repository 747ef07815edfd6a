package provider_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/provider"
)

// block is the provider block, a resource or a data source, as Terraform validates it.
type block struct {
	schema *tfprotov6.Schema
	call   func(*tfprotov6.DynamicValue) []*tfprotov6.Diagnostic
}

func allBlocks(t *testing.T) map[string]block {
	t.Helper()
	server := provider.NewServer("test")
	schemas, err := server.GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	blocks := map[string]block{"provider": {schemas.Provider, func(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
		resp, err := server.ValidateProviderConfig(t.Context(), &tfprotov6.ValidateProviderConfigRequest{Config: config})
		require.NoError(t, err)
		return resp.Diagnostics
	}}}
	for name, schema := range schemas.ResourceSchemas {
		blocks[name] = block{schema, func(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
			resp, err := server.ValidateResourceConfig(t.Context(), &tfprotov6.ValidateResourceConfigRequest{
				TypeName: name, Config: config,
				ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
			})
			require.NoError(t, err)
			return resp.Diagnostics
		}}
	}
	for name, schema := range schemas.DataSourceSchemas {
		blocks["data."+name] = block{schema, func(config *tfprotov6.DynamicValue) []*tfprotov6.Diagnostic {
			resp, err := server.ValidateDataResourceConfig(t.Context(), &tfprotov6.ValidateDataResourceConfigRequest{TypeName: name, Config: config})
			require.NoError(t, err)
			return resp.Diagnostics
		}}
	}
	return blocks
}

// validate gives each diagnostic as "summary: detail".
func (b block) validate(t *testing.T, config tftypes.Value) (messages []string) {
	t.Helper()
	encoded, err := tfprotov6.NewDynamicValue(config.Type(), config)
	require.NoError(t, err)
	for _, diagnostic := range b.call(&encoded) {
		messages = append(messages, diagnostic.Summary+": "+diagnostic.Detail)
	}
	return messages
}

// validateJSON takes attributes that are left out for null.
func (b block) validateJSON(t *testing.T, config string) []string {
	t.Helper()
	value, err := tfprotov6.DynamicValue{JSON: []byte(config)}.Unmarshal(b.schema.ValueType())
	require.NoError(t, err)
	return b.validate(t, value)
}

// spot is a string, list, set or map of a block, with a way to make a configuration that sets it alone.
type spot struct {
	path  string
	typ   tftypes.Type
	place func(tftypes.Value) tftypes.Value
}

func (b block) spots() []spot {
	outputs := map[string]bool{}
	for _, attribute := range b.schema.Block.Attributes {
		outputs[attribute.Name] = !attribute.Optional && !attribute.Required
	}
	all := spot{typ: b.schema.ValueType(), place: func(value tftypes.Value) tftypes.Value { return value }}.below()
	return slices.DeleteFunc(all, func(s spot) bool { return outputs[s.path[:strings.IndexAny(s.path+".", ".[")]] })
}

func (s spot) below() (all []spot) {
	add := func(path string, typ tftypes.Type, wrap func(tftypes.Value) tftypes.Value) {
		inner := spot{strings.TrimPrefix(s.path+path, "."), typ, func(value tftypes.Value) tftypes.Value { return s.place(wrap(value)) }}
		if !typ.Is(tftypes.Object{}) && !typ.Is(tftypes.Bool) && !typ.Is(tftypes.Number) {
			all = append(all, inner)
		}
		all = append(all, inner.below()...)
	}
	alone := func(value tftypes.Value) tftypes.Value { return tftypes.NewValue(s.typ, []tftypes.Value{value}) }
	switch typ := s.typ.(type) {
	case tftypes.Object:
		nulls := map[string]tftypes.Value{}
		for name, attribute := range typ.AttributeTypes {
			nulls[name] = tftypes.NewValue(attribute, nil)
			add("."+name, attribute, func(value tftypes.Value) tftypes.Value {
				fields := maps.Clone(nulls)
				fields[name] = value
				return tftypes.NewValue(typ, fields)
			})
		}
	case tftypes.Map:
		add(".key", typ.ElementType, func(value tftypes.Value) tftypes.Value {
			return tftypes.NewValue(typ, map[string]tftypes.Value{"key": value})
		})
	case tftypes.List:
		add("[0]", typ.ElementType, alone)
	case tftypes.Set:
		add("[0]", typ.ElementType, alone)
	}
	return all
}

// oversized gives values of a type, by the size that their refusal must state. Their elements are unknown.
func oversized(t *testing.T, typ tftypes.Type, text string) map[string]tftypes.Value {
	t.Helper()
	const entries = 10_001
	repeat := func(element tftypes.Type) map[string]tftypes.Value {
		elements := slices.Repeat([]tftypes.Value{tftypes.NewValue(element, tftypes.UnknownValue)}, entries)
		return map[string]tftypes.Value{"10001 entries": tftypes.NewValue(typ, elements)}
	}
	bytes := strconv.Itoa(len(text)) + " bytes"
	switch typ := typ.(type) {
	case tftypes.List:
		return repeat(typ.ElementType)
	case tftypes.Set:
		return repeat(typ.ElementType)
	case tftypes.Map:
		unknown, many := tftypes.NewValue(typ.ElementType, tftypes.UnknownValue), map[string]tftypes.Value{}
		for i := range entries {
			many[strconv.Itoa(i)] = unknown
		}
		return map[string]tftypes.Value{"10001 entries": tftypes.NewValue(typ, many), bytes: tftypes.NewValue(typ, map[string]tftypes.Value{text: unknown})}
	default:
		if typ.Is(tftypes.DynamicPseudoType) {
			return oversized(t, tftypes.String, text)
		}
		require.Equal(t, tftypes.String, typ, "this type needs a limit")
		return map[string]tftypes.Value{bytes: tftypes.NewValue(typ, text)}
	}
}

func TestEveryInputHasALimit(t *testing.T) {
	text := strings.Repeat("canary", 700_000)
	for name, b := range allBlocks(t) {
		require.NotEmpty(t, b.spots(), name)
		for _, s := range b.spots() {
			text := text
			if strings.HasSuffix(s.path, ".config_raw") {
				text = strings.Repeat(text, 16)
			}
			for size, value := range oversized(t, s.typ, text) {
				messages := b.validate(t, s.place(value))
				require.Equal(t, 1, len(messages), "%s %s", name, s.path) //nolint:testifylint // Len would print megabytes.
				require.Less(t, len(messages[0]), 300, "%s %s", name, s.path)
				assert.Contains(t, messages[0], "Invalid "+s.path+": ", name)
				assert.Contains(t, messages[0], size+", and the limit is ", name)
				assert.NotContains(t, messages[0], "canary", name)
			}
		}
	}
}

func TestNoInputWithinItsLimitIsQuotedWhole(t *testing.T) {
	text := tftypes.NewValue(tftypes.String, strings.Repeat("é (\n", 3000))
	for name, b := range allBlocks(t) {
		for _, s := range b.spots() {
			if !s.typ.Is(tftypes.String) {
				continue
			}
			for _, message := range b.validate(t, s.place(text)) {
				require.Less(t, len(message), 1500, "%s %s", name, s.path)
				assert.True(t, utf8.ValidString(message), message)
			}
		}
	}
}

// entries joins n copies of a JSON fragment, each with its number for %d.
func entries(n int, format string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.ReplaceAll(format, "%d", strconv.Itoa(i))
	}
	return strings.Join(all, ",")
}

func TestPartsWithinTheirLimitsMayNotAddUpToTooMuch(t *testing.T) {
	blocks := allBlocks(t)
	assert.Equal(t, []string{"Invalid values: it has 6291456 bytes in all, and the limit is 4194304."},
		blocks["upgrade_network_function"].validateJSON(t, `{"values": [`+entries(2, `"`+strings.Repeat("#", 3<<20)+`"`)+`]}`))
	assert.Equal(t, []string{"Invalid infra_requirements: it has 101101 entries in all, and the limit is 100000."},
		blocks["upgrade_nodepool_strategy"].validateJSON(t, `{"infra_requirements": {`+entries(101, `"f%d": {"packages": [`+entries(1000, `"p"`)+`]}`)+`}}`))
}

func TestLargeInputsOfRealUsePass(t *testing.T) {
	blocks := allBlocks(t)
	script := `{"run": "` + strings.Repeat(":", 64<<10) + `"}`
	for name, config := range map[string]string{
		"upgrade_network_function": `{"name": "a", "namespace": "a", "chart": "a", "values": ["a: ` + strings.Repeat("x", 3<<20) + `"],
			"set": {"b": "` + strings.Repeat("x", 1<<20) + `", ` + entries(3000, `"c[%d]": "x"`) + `}}`,
		"upgrade_host_rollout": `{"name": "a", "target_version": "1.0", "commands": {"version": ` + script + `, "install": ` + script + `},
			"hosts": {` + entries(5000, `"h%d": {}`) + `}, "exclude": {` + entries(3000, `"h%d": "dead"`) + `}}`,
		"provider": `{"kubernetes": {"host": "a", "cluster_ca_certificate": "` + strings.Repeat("x", 1<<20) + `"}}`,
	} {
		assert.Empty(t, blocks[name].validateJSON(t, config), name)
	}
}

func TestManyErrorsAreCounted(t *testing.T) {
	blocks := allBlocks(t)
	messages := blocks["data.upgrade_config_dir"].validateJSON(t, `{"path": "/a", "hosts": {`+entries(500, `"h%d": {"local": true, "address": "a"}`)+`}}`)
	require.Len(t, messages, 21)
	assert.Contains(t, messages[20], "And 480 more errors")
}

func TestAnImportIDIsNotQuotedWhole(t *testing.T) {
	resp, err := provider.NewServer("test").ImportResourceState(t.Context(),
		&tfprotov6.ImportResourceStateRequest{TypeName: "upgrade_network_function", ID: strings.Repeat("\U000e0001", 1<<20)})
	require.NoError(t, err)
	require.Len(t, resp.Diagnostics, 1)
	assert.Less(t, len(resp.Diagnostics[0].Detail), 500)
	assert.Contains(t, resp.Diagnostics[0].Detail, "is not NAMESPACE/NAME")
}
