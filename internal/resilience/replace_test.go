package resilience_test

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

// replacement is a pool whose nodes have their release as their OS image.
type replacement struct {
	*chain
	cluster   *lab.Cluster
	nodes     *lab.Pool
	namespace string
	observer  *lab.Observer
	// mostNodes may exist at once, and lastNodes at the end.
	mostNodes, lastNodes int
}

func newReplacement(t *testing.T, byScaler bool) *replacement {
	t.Helper()
	r := &replacement{chain: newChain(t, "1", "2", "eviction|command remove_node"), cluster: lab.Shared(t), mostNodes: 2 * poolSize, lastNodes: 2 * poolSize}
	r.target, r.namespace = r, r.cluster.NewNamespace(t)
	r.nodes = r.cluster.NewPool(t, lab.PoolSpec{Size: poolSize, Node: lab.NodeSpec{OSImage: r.old}})
	deploy(t, r.cluster, r.nodes, r.namespace)
	proxy := r.StartAPIProxy(t, r.cluster.Config)
	proxy.SetToken("lab")
	type settings struct {
		Host      string            `json:"host"`
		CA        string            `json:"ca"`
		Namespace string            `json:"namespace"`
		Selector  map[string]string `json:"selector"`
		Scaler    *policy.Scaler    `json:"scaler"`
	}
	given := settings{Host: proxy.URL, CA: proxy.CAPEM, Namespace: r.namespace, Selector: r.nodes.Selector}
	if byScaler {
		announcer := r.StartAnnouncer(t)
		given.Scaler = &policy.Scaler{Command: &policy.ScalerCommands{
			SetSize:    host.Spec{Run: announcer.Around("set_size", r.nodes.SetSizeCommand())},
			RemoveNode: host.Spec{Run: announcer.Around("remove_node", r.nodes.RemoveNodeCommand())},
		}}
		r.mostNodes, r.lastNodes = poolSize+1, poolSize
	}
	openWorkspace(r.chain, "", "testdata/replace", given)
	r.succeed(applying("-var=release="+r.old, "-var=lease=15s")...)

	r.nodes.SetTemplate(lab.NodeSpec{OSImage: r.new})
	_, err := r.nodes.Grow(t.Context(), r.lastNodes-poolSize)
	require.NoError(t, err)
	r.observer, err = r.cluster.Observe(t.Context(), lab.Subject{NodeSelector: r.nodes.Selector, Namespace: r.namespace})
	require.NoError(t, err)
	return r
}

func (r *replacement) violations() (found []string) {
	seen, err := r.observer.Report(r.t.Context())
	require.NoError(r.t, err)
	if seen.FewestAvailableNodes < poolSize || seen.MostNodes > r.mostNodes || seen.FewestReadyPods < 1 {
		found = append(found, fmt.Sprintf("a limit was broken: %+v", seen))
	}
	return found
}

var replacementMark = regexp.MustCompile(`upgrade.terraform.local/outdated|scale-down-disabled|"(replacement|units|unverified)"`)

func (r *replacement) remains(release string) (found []string) {
	nodes, err := r.cluster.Client.CoreV1().Nodes().List(r.t.Context(), metav1.ListOptions{LabelSelector: labels.Set(r.nodes.Selector).String()})
	require.NoError(r.t, err)
	if len(nodes.Items) != r.lastNodes {
		found = append(found, fmt.Sprintf("the pool is left with %d nodes", len(nodes.Items)))
	}
	current := map[string]bool{}
	for _, node := range nodes.Items {
		if current[node.Name] = node.Status.NodeInfo.OSImage == release; current[node.Name] == node.Spec.Unschedulable {
			found = append(found, fmt.Sprintf("%s has image %s, and is cordoned: %t", node.Name, node.Status.NodeInfo.OSImage, node.Spec.Unschedulable))
		}
		if mark := replacementMark.FindString(fmt.Sprint(node.Annotations, node.Spec.Taints)); mark != "" {
			found = append(found, node.Name+" is left with "+mark)
		}
	}
	pods, err := r.cluster.Client.CoreV1().Pods(r.namespace).List(r.t.Context(), metav1.ListOptions{})
	require.NoError(r.t, err)
	for _, pod := range pods.Items {
		if !lab.PodReady(&pod) || !current[pod.Spec.NodeName] {
			found = append(found, "pod "+pod.Name+" is not Ready on a new node")
		}
	}
	if record := r.cluster.Kubectl(r.t, "get", "configmaps", "--namespace", r.namespace, `--output=jsonpath={..record\.json}`); replacementMark.MatchString(record) {
		found = append(found, "the record is left as "+record)
	}
	return found
}

func TestSampleOfKillsInAReplacement(t *testing.T) {
	t.Parallel()
	r := newReplacement(t, true)
	assert.Positive(t, r.gauntlet(at("after (command|POST eviction)"), oneIn(2, "")))
	r.judge()
}
