package resilience_test

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/faults"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

const (
	poolSize = 2
	replicas = 3
)

// poolSettings is var.lab of testdata/pool.
type poolSettings struct {
	Host           string            `json:"host"`
	CA             string            `json:"ca"`
	CredentialFile string            `json:"credential_file"`
	Namespace      string            `json:"namespace"`
	Chart          string            `json:"chart"`
	Selector       map[string]string `json:"selector"`
	Scaler         policy.Scaler     `json:"scaler"`
	Commands       policy.Commands   `json:"commands"`
	Install        string            `json:"install"`
	Check          string            `json:"check"`
}

type poolOptions struct {
	// standby surges onto a spare, instead of through commands.
	standby bool
	// bare leaves the first install to the test, which then calls observe.
	bare     bool
	cluster  *lab.Cluster
	provider string
}

// pool is a network function on simulated nodes. Each release has the kernel of its name.
type pool struct {
	*chain
	poolSettings
	cluster  *lab.Cluster
	nodes    *lab.Pool
	proxy    *faults.APIProxy
	observer *lab.Observer

	// The test changes these along with its nodes and releases.
	size, floor, fewestReady, mostReboots int
}

func newPool(t *testing.T, options poolOptions) *pool {
	t.Helper()
	p := &pool{chain: newChain(t, "1", "2", "deployments|command reboot"), cluster: options.cluster}
	p.target, p.size, p.floor, p.fewestReady, p.mostReboots = p, poolSize, poolSize, replicas-1, 1
	if p.cluster == nil {
		p.cluster = lab.Shared(t)
	}
	spec := lab.PoolSpec{Size: poolSize, Node: lab.NodeSpec{Kernel: p.old}}
	if options.standby {
		spec.Spares = 1
	}
	p.nodes, p.proxy = p.cluster.NewPool(t, spec), p.StartAPIProxy(t, p.cluster.Config)
	p.describe(options.standby)
	p.renewToken()
	p.variables["password"] = rand.Text()
	p.secrets = append(p.secrets, p.variables["password"])
	openWorkspace(p.chain, options.provider, "testdata/pool", p.poolSettings)
	if !options.bare {
		p.succeed(applying("-var=release="+p.old, "-var=lease=15s")...)
		p.observe()
	}
	return p
}

func (p *pool) describe(standby bool) {
	chart, err := filepath.Abs("../../examples/charts/upf")
	require.NoError(p.t, err)
	announcer := p.StartAnnouncer(p.t)
	command := func(name, script string) *host.Spec { return &host.Spec{Run: announcer.Around(name, script)} }
	p.poolSettings = poolSettings{
		Host: p.proxy.URL, CA: p.proxy.CAPEM, CredentialFile: filepath.Join(p.t.TempDir(), "credential"),
		Namespace: p.cluster.NewNamespace(p.t), Chart: chart, Selector: p.nodes.Selector,
		Commands: policy.Commands{Leave: command("leave", "true"), Reboot: command("reboot", p.cluster.RebootCommand()), Rejoin: command("rejoin", "true")},
		Install:  command("install", "echo RELEASE >"+p.cluster.ShellPath(lab.FileNextKernel)).Run,
		Check:    "grep -qx RELEASE " + p.cluster.ShellPath(lab.FileKernel),
		Scaler:   policy.Scaler{Standby: &policy.Standby{NodeSelector: p.nodes.SpareSelector}},
	}
	if !standby {
		p.Scaler = policy.Scaler{Command: &policy.ScalerCommands{
			SetSize: *command("set_size", p.nodes.SetSizeCommand()), RemoveNode: *command("remove_node", p.nodes.RemoveNodeCommand()),
		}}
	}
}

// renewToken makes the old token expire, and gives the credential plugin the next.
func (p *pool) renewToken() {
	token := rand.Text()
	p.secrets = append(p.secrets, token)
	credential := fmt.Appendf(nil, `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}`, token)
	require.NoError(p.t, os.WriteFile(p.CredentialFile, credential, 0o600))
	p.proxy.SetToken(token)
}

func (p *pool) observe() {
	var err error
	p.observer, err = p.cluster.Observe(p.t.Context(), lab.Subject{NodeSelector: p.nodes.Selector, Namespace: p.Namespace})
	require.NoError(p.t, err)
}

func (p *pool) violations() []string {
	seen, err := p.observer.Report(p.t.Context())
	require.NoError(p.t, err)
	found := seen.UndrainedReboots
	if seen.FewestAvailableNodes < p.floor {
		found = append(found, fmt.Sprintf("the available nodes fell to %d", seen.FewestAvailableNodes))
	}
	if seen.FewestReadyPods < p.fewestReady {
		found = append(found, fmt.Sprintf("the budget was exceeded: the Ready pods fell to %d", seen.FewestReadyPods))
	}
	for node, count := range p.observer.Reboots() {
		if count > p.mostReboots {
			found = append(found, fmt.Sprintf("%s rebooted %d times", node, count))
		}
	}
	return found
}

var heldMark = regexp.MustCompile(`upgrade.terraform.local/(hold|outdated)|scale-down-disabled|"(roll|units|unverified)"`)

func (p *pool) remains(release string) (found []string) {
	nodes, err := p.cluster.Client.CoreV1().Nodes().List(p.t.Context(), metav1.ListOptions{LabelSelector: labels.Set(p.nodes.Selector).String()})
	require.NoError(p.t, err)
	size := 0
	for _, node := range nodes.Items {
		spare := node.Labels[lab.SpareLabel] != ""
		if !spare {
			size++
		}
		if node.Spec.Unschedulable != spare || !spare && node.Status.NodeInfo.KernelVersion != release {
			found = append(found, fmt.Sprintf("%s has kernel %s, and is cordoned: %t", node.Name, node.Status.NodeInfo.KernelVersion, node.Spec.Unschedulable))
		}
		if mark := heldMark.FindString(fmt.Sprint(node.Annotations, node.Spec.Taints)); mark != "" {
			found = append(found, node.Name+" is left with "+mark)
		}
	}
	if size != p.size {
		found = append(found, fmt.Sprintf("the pool is left with %d nodes", size))
	}
	pods, err := p.cluster.Client.CoreV1().Pods(p.Namespace).List(p.t.Context(), metav1.ListOptions{})
	require.NoError(p.t, err)
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil && (!lab.PodReady(&pod) || !strings.HasSuffix(pod.Spec.Containers[0].Image, ":"+release)) {
			found = append(found, "pod "+pod.Name+" does not serve the release")
		}
	}
	if left := p.cluster.Kubectl(p.t, "get", "leases", "--namespace", p.Namespace, "--output=name"); left != "" {
		found = append(found, left+" is left")
	}
	if record := p.cluster.Kubectl(p.t, "get", "configmaps", "--namespace", p.Namespace, `--output=jsonpath={..record\.json}`); heldMark.MatchString(record) {
		found = append(found, "the record is left as "+record)
	}
	statuses := p.cluster.Kubectl(p.t, "get", "secrets", "--namespace", p.Namespace, "--output=jsonpath={..labels.status}")
	if strings.Count(statuses, "deployed") != 1 || strings.Contains(statuses, "pending") {
		found = append(found, "the release's revisions are left as "+statuses)
	}
	return found
}
