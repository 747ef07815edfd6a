package provider_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryModuleChecksTheKeysOfEachNestedVariable(t *testing.T) {
	modules, err := filepath.Glob(filepath.Join(examples, "modules", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, modules)
	for _, module := range modules {
		var nested, checked []string
		for _, block := range readBlocks(t, module) {
			var checks []*hclsyntax.Attribute
			switch {
			case block.Type == "variable" && hcl.ExprAsKeyword(block.Body.Attributes["type"].Expr) == "any":
				nested = append(nested, block.Labels[0])
			case block.Type == "data" && block.Labels[0] == "upgrade_unknown_keys":
				checks = append(checks, block.Body.Attributes["variables"])
			case block.Type == "module":
				// That module checks what it is given.
				checks = slices.Collect(maps.Values(block.Body.Attributes))
			}
			for _, check := range checks {
				for _, reference := range check.Expr.Variables() {
					if name, ok := reference[min(1, len(reference)-1)].(hcl.TraverseAttr); ok && reference.RootName() == "var" {
						checked = append(checked, name.Name)
					}
				}
			}
		}
		assert.Subset(t, checked, nested, module)
	}
}
