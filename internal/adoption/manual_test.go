package adoption_test

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/ssh/knownhosts"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/capilab"
	"terraform.local/terraform-provider-upgrade/internal/lab/manual"
	"terraform.local/terraform-provider-upgrade/internal/lab/sshd"
)

// showProgress stands in for the terminal that a reader has.
const showProgress = `echo 'provider "upgrade" { progress_stderr = true }' >progress_override.tf`

func TestTheTutorial(t *testing.T) {
	t.Parallel()
	tutorial, readme := manual.Guide(t, "tutorial"), manual.Read(t, "README.md")
	require.Equal(t, "make lab", tutorial.Commands[0].Line)
	tutorial.Commands[0].AssertPrinted(t, makeLab(t))
	term := openTerminal(t)
	term.follow(tutorial.Commands[1])
	term.succeed(showProgress)

	assert.Contains(t, term.succeed("cat main.tf"), readme.Configurations[0])
	shown := readme.Commands[len(readme.Commands)-1]
	for _, command := range tutorial.Commands[2:] {
		if command.Line == shown.Line {
			term.follow(shown)
			shown = manual.Command{}
		}
		term.follow(command)
	}
	assert.Empty(t, shown.Line, "the README shows a command of the tutorial")

	t.Log("The lab says at once that it has no pod access.")
	term.succeed(`sed -i 's/local = {}/pod = { namespace = "kube-system", image = "busybox" }/' main.tf`)
	term.follow(manual.Command{Line: "terraform apply -auto-approve -var kernel=7", Output: "Error: ... so pod access cannot work"})
}

// Each guide's first configuration runs in a new lab, after testdata/guides/NAME.sh if there is one.
// The tests of the other labs compare the guides that need those.
func TestSlowEachGuideOpensWithWhatItPrints(t *testing.T) {
	lab.Slow(t)
	for _, name := range []string{
		"cadence", "cluster-api", "health-checks", "helm-releases", "hosts", "kubeconfigs", "lab", "limits", "maintenance-windows", "node-pools",
		"node-requirements", "operators", "performance", "preflight", "recovery", "replacing-nodes", "steps", "stored-formats", "waves", "workloads",
	} {
		t.Run(name, func(t *testing.T) {
			guide := manual.Guide(t, name)
			makeLab(t)
			term := openTerminal(t)
			term.succeed(`checkout=$PWD && . bin/lab.env && export HOME=$PWD && mkdir examples && ln -s ../../modules ../../charts examples`)
			term.succeed(`sed -i '/^variable/,$d' main.tf && ` + showProgress)
			configuration := append(guide.Configurations, "")[0]
			if strings.Contains(configuration, `provider "upgrade"`) {
				term.succeed(`sed -i '/^provider/,$d' main.tf`)
			}
			if !strings.Contains(configuration, "standby") {
				term.succeed("kubectl label node workers-spare-1 pool-")
			}
			term.succeed("echo " + shellescape.Quote(configuration) + " >guide.tf")
			term.succeed(`kubectl create deployment web --image=web --replicas=4 && kubectl create pdb web --selector=app=web --max-unavailable=1 &&
				kubectl expose deployment web --port=80 && kubectl wait pdb/web --for=jsonpath={.status.currentHealthy}=4`)
			if furnish := map[string]func(terminal){"hosts": addHost, "cluster-api": addManagementCluster}[name]; furnish != nil {
				furnish(term)
			}
			term.succeed(`setup="$checkout/internal/adoption/testdata/guides/` + name + `.sh" && { [ ! -e "$setup" ] || sh -e "$setup"; } && terraform init`)
			for _, command := range guide.Commands {
				term.follow(command)
			}
		})
	}
}

// addHost makes "db1" an alias in the reader's ~/.ssh/config.
func addHost(term terminal) {
	server := sshd.Start(term.t, sshd.Options{})
	ip, port, err := net.SplitHostPort(server.Address)
	require.NoError(term.t, err)
	dir := filepath.Join(strings.TrimSpace(term.succeed("mkdir .ssh && pwd")), ".ssh")
	for path, text := range map[string]string{
		filepath.Join(dir, "config"):         fmt.Sprintf("Host db1\nHostName %s\nPort %s\nUser %s\nIdentityFile %[4]s/key\nUserKnownHostsFile %[4]s/known_hosts\n", ip, port, server.User, dir),
		filepath.Join(dir, "key"):            server.ClientKey.Private,
		filepath.Join(dir, "known_hosts"):    knownhosts.Normalize(server.Address) + " " + server.HostKeys["ed25519"],
		filepath.Join(server.Dir, "version"): "1.0",
	} {
		require.NoError(term.t, os.WriteFile(path, []byte(text), 0o600))
	}
}

// addManagementCluster points the guide's configuration at a MachineDeployment, whose nodes are in a cluster of their own.
func addManagementCluster(term terminal) {
	t := term.t
	management, err := capilab.Start(t.Context())
	lab.Require(t, err)
	t.Cleanup(func() { assert.NoError(t, management.Stop()) })
	cluster := lab.Private(t)
	pool := cluster.NewPool(t, lab.PoolSpec{Name: "workers", Node: lab.NodeSpec{Labels: map[string]string{"pool": "workers"}}})
	deployment := management.NewDeployment(t, cluster, pool, capilab.DeploymentSpec{Size: 3})
	term.succeed(fmt.Sprintf(`mkdir -p .kube && cp %s .kube/edge-1 && cp %s .kube/management && sed -i 's/namespace = "edge-1", machine_deployment = "workers"/namespace = %q, machine_deployment = %q/' guide.tf`,
		shellescape.Quote(cluster.Kubeconfig), shellescape.Quote(management.Kubeconfig), deployment.Namespace, capilab.DeploymentName))
}
