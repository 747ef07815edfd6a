package adoption_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

// publishModules returns a repository whose tag v0.1.0 has the modules, and whose head has none.
func publishModules(t *testing.T) string {
	t.Helper()
	repository := t.TempDir()
	require.NoError(t, os.CopyFS(filepath.Join(repository, "examples/modules"), os.DirFS(filepath.Join(examples, "modules"))))
	git := exec.CommandContext(t.Context(), "sh", "-ec", `commit() { git -c user.name=lab -c user.email=lab@example.com commit --quiet --message="$1"; }
		git init --quiet && git add . && commit release && git tag v0.1.0 && git rm --quiet -r examples && commit later`)
	git.Dir, git.Env = repository, append(git.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	output, err := git.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return repository
}

// fromGit makes an example take its modules from the repository, and removes those beside it.
func (e example) fromGit(repository string) {
	e.t.Helper()
	path := filepath.Join(e.Dir, "main.tf")
	text, err := os.ReadFile(path)
	require.NoError(e.t, err)
	text = regexp.MustCompile(`"\.\./modules/([\w-]+)"`).ReplaceAll(text, []byte(`"git::file://`+repository+`//examples/modules/$1?ref=v0.1.0"`))
	require.NoError(e.t, os.WriteFile(path, text, 0o600))
	require.NoError(e.t, os.RemoveAll(filepath.Join(e.Dir, "../modules")))
	assert.Contains(e.t, e.succeed("init"), "Downloading git::file://")
}

func TestModulesWorkFromAGitURL(t *testing.T) {
	t.Parallel()
	repository := publishModules(t)
	for _, name := range []string{"bare-metal", "demo-kubernetes", "demo-ovn", "node-group", "noobaa"} {
		e := open(t, name, struct{}{})
		e.fromGit(repository)
		e.succeed("validate")
	}

	cluster := lab.Private(t)
	node := cluster.NewPool(t, lab.PoolSpec{Size: 1}).Nodes()[0]
	e := open(t, "patching", map[string]string{"kubeconfig": cluster.Kubeconfig})
	e.fromGit(repository)
	require.NoError(t, os.WriteFile(filepath.Join(e.Dir, "override.tf"), fmt.Appendf(nil, `module "workers" {
		node_access  = { local = {} }
		health       = null
		commands     = { reboot = { run = %q } }
		requirements = { scripts = { patch = { run = "true", reboot = true } } }
	}`, cluster.RebootCommand()), 0o600))
	e.converge()
	assert.Equal(t, 2, node.Boots())
}
