package provider_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/provider"
)

// The CLIs drop a key that a nested attribute lacks before the provider sees it, so validate cannot find one.
func TestConfigurationsSetOnlyNestedAttributesThatExist(t *testing.T) {
	schemas, err := provider.NewServer("test").GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	require.NoError(t, err)
	require.Empty(t, schemas.Diagnostics)

	eachConfiguration(t, func(t *testing.T, dir string) { assert.Empty(t, strayKeys(t, schemas, dir)) })

	assert.ElementsMatch(t, []string{
		"upgrade.ssh.usr",
		"upgrade_cadence.policy.min_age_month",
		"upgrade_cadence.releases.available",
		"upgrade_cadence.bundles.versoin",
		"upgrade_config_dir.hosts.prot",
	}, strayKeys(t, schemas, "testdata/mistakes"))
}

// strayKeys gives the paths of the keys in a module's nested attributes that the schemas lack.
func strayKeys(t *testing.T, schemas *tfprotov6.GetProviderSchemaResponse, dir string) []string {
	t.Helper()
	blocks := readBlocks(t, dir)
	search := keySearch{locals: map[string]hclsyntax.Expression{}}
	for _, block := range blocks {
		if block.Type == "locals" {
			for name, local := range block.Body.Attributes {
				search.locals[name] = local.Expr
			}
		}
	}
	byKind := map[string]map[string]*tfprotov6.Schema{
		"provider": {"upgrade": schemas.Provider},
		"resource": schemas.ResourceSchemas,
		"data":     schemas.DataSourceSchemas,
	}
	for _, block := range blocks {
		if len(block.Labels) == 0 || byKind[block.Type][block.Labels[0]] == nil {
			continue
		}
		for _, attribute := range byKind[block.Type][block.Labels[0]].Block.Attributes {
			if given := block.Body.Attributes[attribute.Name]; given != nil {
				search.attribute(block.Labels[0]+"."+attribute.Name, attribute, given.Expr)
			}
		}
	}
	return search.stray
}

func readBlocks(t *testing.T, dir string) hclsyntax.Blocks {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, "*.tf"))
	require.NoError(t, err)
	var blocks hclsyntax.Blocks
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		file, diagnostics := hclsyntax.ParseConfig(text, path, hcl.InitialPos)
		require.Empty(t, diagnostics)
		body, ok := file.Body.(*hclsyntax.Body)
		require.True(t, ok)
		blocks = append(blocks, body.Blocks...)
	}
	return blocks
}

// keySearch sees into literals, for expressions and locals, and passes over any other expression.
type keySearch struct {
	locals map[string]hclsyntax.Expression
	stray  []string
}

func (s *keySearch) attribute(path string, schema *tfprotov6.SchemaAttribute, value hclsyntax.Expression) {
	if schema.NestedType == nil {
		return
	}
	objects := []hclsyntax.Expression{value}
	if schema.NestedType.Nesting != tfprotov6.SchemaObjectNestingModeSingle {
		objects = elements(s.resolve(value))
	}
	for _, object := range objects {
		literal, ok := s.resolve(object).(*hclsyntax.ObjectConsExpr)
		if !ok {
			continue
		}
		for _, item := range literal.Items {
			key, diagnostics := item.KeyExpr.Value(nil)
			if diagnostics.HasErrors() {
				continue
			}
			name, known := key.AsString(), schema.NestedType.Attributes
			if i := slices.IndexFunc(known, func(a *tfprotov6.SchemaAttribute) bool { return a.Name == name }); i >= 0 {
				s.attribute(path+"."+name, known[i], item.ValueExpr)
			} else {
				s.stray = append(s.stray, path+"."+name)
			}
		}
	}
}

func (s *keySearch) resolve(value hclsyntax.Expression) hclsyntax.Expression {
	if reference, ok := value.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) == 2 && reference.Traversal.RootName() == "local" {
		if local, ok := reference.Traversal[1].(hcl.TraverseAttr); ok {
			return s.locals[local.Name]
		}
	}
	return value
}

func elements(collection hclsyntax.Expression) (values []hclsyntax.Expression) {
	switch collection := collection.(type) {
	case *hclsyntax.TupleConsExpr:
		return collection.Exprs
	case *hclsyntax.ForExpr:
		return []hclsyntax.Expression{collection.ValExpr}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range collection.Items {
			values = append(values, item.ValueExpr)
		}
	}
	return values
}
