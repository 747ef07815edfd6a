package preflight

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

// oldClass is served by the lab's 1.34 if it is asked to, and goes in 1.37.
const oldClass = `{"apiVersion": "storage.k8s.io/v1beta1", "kind": "VolumeAttributesClass", "metadata": {"name": "gold"}, "driverName": "disk", "parameters": {"iops": "9"}}`

type bed struct {
	t *testing.T
	*lab.Cluster
	kubeconfig string
}

func (b bed) connect() *kube.Cluster {
	config, err := clientcmd.BuildConfigFromFlags("", b.kubeconfig)
	require.NoError(b.t, err)
	cluster, err := kube.Connect(config, lease.DefaultDuration)
	require.NoError(b.t, err)
	return cluster
}

func (b bed) run(target string) Result {
	b.t.Helper()
	result, err := Run(b.t.Context(), b.connect(), target)
	require.NoError(b.t, err)
	assert.Equal(b.t, len(result.Blockers) == 0, result.CanFinish)
	return result
}

// of gives each finding of a kind as one line.
func of(findings []step.Finding, kind string) (lines []string) {
	for _, finding := range findings {
		if finding.Kind == kind {
			lines = append(lines, finding.Summary+": "+strings.Join(finding.Objects, ", "))
		}
	}
	return lines
}

func (b bed) addNode(name, kubelet, runtime string) {
	_, err := b.Client.CoreV1().Nodes().Create(b.t.Context(), &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{KubeletVersion: kubelet, ContainerRuntimeVersion: runtime}},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
}

func (b bed) addStaticPod(component, node, tag string) {
	_, err := b.Client.CoreV1().Pods(metav1.NamespaceSystem).Create(b.t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: component + "-" + node, Labels: map[string]string{"tier": "control-plane", "component": component},
			Annotations: map[string]string{corev1.MirrorPodAnnotationKey: "hash"},
		},
		Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{Name: component, Image: "lab.invalid/" + component + ":" + tag}}},
	}, metav1.CreateOptions{})
	require.NoError(b.t, err)
}

func (b bed) addRevision(name string, revision int, status common.Status, kubeVersion, manifest string) {
	require.NoError(b.t, storage.Init(driver.NewSecrets(b.Client.CoreV1().Secrets("default"))).Create(&releasev1.Release{
		Name: name, Namespace: "default", Version: revision, Manifest: manifest, Info: &releasev1.Info{Status: status},
		Chart: &chartv2.Chart{Metadata: &chartv2.Metadata{Name: name, Version: "1.0.0", KubeVersion: kubeVersion}},
	}))
}

func TestPreflightOfOneCluster(t *testing.T) {
	audit := lab.NewAudit(t)
	cluster := lab.Private(t, append(audit.Flags, "--runtime-config=storage.k8s.io/v1beta1=true")...)
	b := bed{t, cluster, cluster.Kubeconfig}
	b.addNode("eks", "v1.32.4-eks-a1b2c3", "containerd://1.7.27")
	b.addNode("k3s", "v1.34.1+k3s1", "containerd://2.0.5-k3s2")

	// Its own version, and those before it.
	for _, target := range []string{"1.34", "V1.34.3 ", "1.34.9"} {
		assert.Equal(t, Result{step.Findings{CanFinish: true, Blockers: []step.Finding{}, Warnings: []step.Finding{}}, []string{}}, b.run(target), target)
	}
	for _, target := range []string{"1.34.2", "1.33", "1.3"} {
		assert.Len(t, of(b.run(target).Blockers, "downgrade"), 1, target)
	}

	// Kubelets and runtimes.
	assert.True(t, b.run("1.35").CanFinish)
	assert.Equal(t, []string{"Cannot check all that a kubelet of 1.35 needs: eks, k3s"}, of(b.run("1.35").Warnings, kindUnchecked))
	far := b.run("v1.37.1-gke.100")
	assert.Equal(t, []string{"1.35", "1.36", "1.37"}, far.Path)
	assert.Equal(t, []string{"Kubernetes 1.37 would strand 1 kubelet: eks"}, of(far.Blockers, "kubelet_skew"))
	assert.Contains(t, far.Blockers[0].Detail, "Go to 1.35 first")
	assert.Empty(t, slices.Concat(of(far.Blockers, kindRuntime), of(far.Warnings, "unknown_version")))
	assert.Empty(t, of(b.run("1.37").Warnings, kindRemovedAPI), "the scan itself calls no version that goes")
	beyond := b.run("1.38")
	assert.Equal(t, []string{"containerd 1 is on 1 node: eks"}, of(beyond.Blockers, kindRuntime))
	assert.Len(t, of(beyond.Warnings, "unknown_version"), 1)

	// Removed APIs and Helm.
	file := filepath.Join(t.TempDir(), "class.json")
	require.NoError(t, os.WriteFile(file, []byte(oldClass), 0o600))
	b.Kubectl(t, "create", "--field-manager", "storage-operator", "--filename", file)
	b.addRevision("disks", 1, common.StatusDeployed, "", oldClass)
	b.addRevision("mended", 1, common.StatusSuperseded, "<1.35.0", oldClass)
	b.addRevision("mended", 2, common.StatusDeployed, ">=1.20.0-0", strings.Replace(oldClass, "v1beta1", "v1", 1))
	b.addRevision("pinned", 1, common.StatusDeployed, ">=1.20.0-0 <1.37.0-0", "")
	b.Kubectl(t, "create", "secret", "generic", "damaged", "--from-literal", "release=?")
	b.Kubectl(t, "label", "secret", "damaged", "owner=helm", "status=deployed", "name=damaged")
	before := b.run("1.36")
	assert.Empty(t, slices.Concat(of(before.Warnings, kindRemovedAPI), of(before.Warnings, "helm_kube_version"), of(before.Blockers, "helm_manifest")))

	b.Kubectl(t, "apply", "--filename", "../../../examples/rbac/kubernetes.yaml")
	b.kubeconfig = b.KubeconfigOf(t, metav1.NamespaceSystem, "upgrade-kubernetes")
	found := b.run("1.37")
	assert.Equal(t, []string{
		"storage.k8s.io/v1beta1 volumeattributesclasses is in use, and 1.37 removes it: storage.k8s.io/v1beta1 volumeattributesclasses",
		"storage-operator has written storage.k8s.io/v1beta1 VolumeAttributesClass, and 1.37 removes it: gold",
	}, of(found.Warnings, kindRemovedAPI))
	assert.Equal(t, []string{"Helm could no longer upgrade release default/disks: default/disks"}, of(found.Blockers, "helm_manifest"))
	assert.Equal(t, []string{"The chart of release default/pinned does not support Kubernetes 1.37.0: default/pinned"}, of(found.Warnings, "helm_kube_version"))
	assert.Equal(t, []string{"Cannot check all that a kubelet of 1.35 needs: eks, k3s", "Cannot check 1 Helm release: default/damaged"}, of(found.Warnings, kindUnchecked))
	requests := audit.Next()
	assert.NotEmpty(t, requests)
	assert.False(t, slices.ContainsFunc(requests, lab.Request.Writes))

	// An API server that is behind, and etcd.
	b.addStaticPod(kubeversion.APIServer, "eks", "v1.33.4")
	b.addStaticPod(kubeversion.Etcd, "eks", "3.5.21-0")
	b.addStaticPod(kubeversion.Etcd, "k3s", "3.5.26-0")
	for tag, warned := range map[string]bool{"": true, "3.6.5-0": true, "3.5.26-0": false} {
		b.Kubectl(t, "delete", "configmap", "--namespace", "kube-system", "kubeadm-config", "--ignore-not-found")
		b.Kubectl(t, "create", "configmap", "--namespace", "kube-system", "kubeadm-config", "--from-literal", `ClusterConfiguration=etcd: {local: {imageTag: "`+tag+`"}}`)
		mixed := b.run("1.34.3")
		assert.Equal(t, []string{"1.34"}, mixed.Path)
		assert.Equal(t, warned, slices.Equal([]string{"etcd 3.6 is safe only after 3.5.26: eks"}, of(mixed.Warnings, "etcd")), tag)
		assert.Equal(t, []string{"The kubelet is newer than an API server on 1 node: k3s"}, of(mixed.Warnings, "kubelet_skew"))
	}

	// An identity that may read nothing.
	b.Kubectl(t, "create", "serviceaccount", "nobody")
	b.kubeconfig = b.KubeconfigOf(t, "default", "nobody")
	unchecked := strings.Join(of(b.run("1.37").Warnings, kindUnchecked), "\n")
	for _, permission := range []string{"list pods in kube-system", "list nodes", "get /metrics", "list the kind VolumeAttributesClass.storage.k8s.io", "list secrets"} {
		assert.Contains(t, unchecked, permission)
	}
}

func TestTheDataIsAsNewAsItsLibrary(t *testing.T) {
	version, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Version}}", "k8s.io/api").Output()
	require.NoError(t, err)
	library, err := kubeversion.Parse(strings.Replace(string(version), "v0.", "v1.", 1))
	require.NoError(t, err)
	assert.Equal(t, newestKnown, library.Minor, "read the release notes for new rules, keep deleted types in removals.go, and raise newestKnown")
}
