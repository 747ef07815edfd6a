package released_test

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const (
	stateFile  = "state.json"
	targetFile = "target.yaml"
	policyFile = "policy.txt"
)

var (
	placeholder  = regexp.MustCompile(`@@[\w.-]+@@`)
	privateState = regexp.MustCompile(`"private": ?"([^"]+)"`)
)

// identities are the values that no two labs share, such as UIDs, by name. A golden file has @@NAME@@ for each.
type identities map[string]string

func (ids identities) hide(text string) string {
	var pairs []string
	// One value may be the start of another.
	for _, name := range slices.SortedFunc(maps.Keys(ids), func(a, b string) int { return cmp.Compare(len(ids[b]), len(ids[a])) }) {
		pairs = append(pairs, ids[name], "@@"+name+"@@")
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// golden is the directory of one moment.
type golden struct {
	t   *testing.T
	dir string
}

func (g golden) fill(ids identities, text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		value, known := ids[strings.Trim(found, "@")]
		require.True(g.t, known, "the lab has nothing for %s", found)
		return value
	})
}

func (g golden) read(name string) string {
	g.t.Helper()
	text, err := os.ReadFile(filepath.Join(g.dir, name))
	require.NoError(g.t, err)
	return string(text)
}

// write refuses what belongs to the machine that records.
func (g golden) write(name, text string) {
	g.t.Helper()
	home, err := os.UserHomeDir()
	require.NoError(g.t, err)
	checkout, err := filepath.Abs("../..")
	require.NoError(g.t, err)
	for _, foreign := range []string{filepath.Clean(os.TempDir()) + "/", home + "/", checkout, "PRIVATE KEY"} {
		require.NotContains(g.t, text, foreign, name)
	}
	require.NoError(g.t, os.MkdirAll(g.dir, 0o755))
	require.NoError(g.t, os.WriteFile(filepath.Join(g.dir, name), []byte(text), 0o644))
}

func (g golden) policy() string { return strings.TrimSuffix(g.read(policyFile), "\n") }

func (g golden) savePolicy(policy string) {
	g.t.Helper()
	require.NotEmpty(g.t, policy)
	g.write(policyFile, policy+"\n")
}

func (g golden) state(ids identities) []byte {
	return []byte(g.editState(g.read(stateFile), func(text string) string { return g.fill(ids, text) }))
}

// editState also reaches each resource's private state, which is in base64 twice over.
func (g golden) editState(state string, edit func(string) string) string {
	require.True(g.t, json.Valid([]byte(state)), "the state is torn")
	return privateState.ReplaceAllStringFunc(edit(state), func(field string) string {
		encoded := privateState.FindStringSubmatch(field)[1]
		decoded, err := base64.StdEncoding.DecodeString(encoded)
		require.NoError(g.t, err)
		var keys map[string][]byte
		require.NoError(g.t, json.Unmarshal(decoded, &keys))
		for key, value := range keys {
			keys[key] = []byte(edit(string(value)))
		}
		decoded, err = json.Marshal(keys)
		require.NoError(g.t, err)
		return strings.Replace(field, encoded, base64.StdEncoding.EncodeToString(decoded), 1)
	})
}

// save writes Terraform's state, and what was found in the target.
func save[Target any](c *chain, ids identities, target Target) {
	c.t.Helper()
	encoded, err := json.Marshal(target)
	require.NoError(c.t, err)
	machine, err := os.Hostname()
	require.NoError(c.t, err)
	// A lease names the machine of its holder.
	text, err := yaml.JSONToYAML([]byte(strings.ReplaceAll(ids.hide(string(encoded)), machine+" (pid ", "recorder (pid ")))
	require.NoError(c.t, err)
	c.golden.write(targetFile, string(text))
	c.golden.write(stateFile, c.golden.editState(string(c.state()), ids.hide))
}

// saved is what save found in the target. With no identities it keeps the placeholders, for a test that has yet to build its lab.
func saved[Target any](c *chain, ids identities) (target Target) {
	c.t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(c.golden.read(targetFile)))
	require.NoError(c.t, err)
	if ids != nil {
		encoded = []byte(c.golden.fill(ids, string(encoded)))
	}
	require.NoError(c.t, json.Unmarshal(encoded, &target))
	return target
}
