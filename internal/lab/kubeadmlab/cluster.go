package kubeadmlab

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

// IgnoredChecks are kubeadm's own that no lab can pass: it has no CoreDNS, and cannot show its kernel's configuration.
var IgnoredChecks = []string{"CoreDNSUnsupportedPlugins", "CoreDNSMigration", "SystemVerification"}

// These secrets guard a network that only the lab can reach.
const (
	token          = "lab000.0000000000000000"
	certificateKey = "0000000000000000000000000000000000000000000000000000000000000000"
)

//go:embed kubeadm.yaml
var kubeadmConfig string

// installKubernetes leaves a host as the Kubernetes project's instructions do: with one minor's source, and the packages held.
func (l *Lab) installKubernetes(ctx context.Context, h *Host) error {
	images := "pause:* kube-proxy:*"
	if slices.Contains(l.ControlPlane, h) {
		images = "*"
	}
	_, err := h.Run(ctx, fmt.Sprintf(`set -e
echo 'deb [trusted=yes] file:/opt/kubernetes/mirror/core:/stable:/v%s/deb/ /' >/etc/apt/sources.list.d/kubernetes.list
apt-get update
apt-get install --yes kubeadm kubelet kubectl
apt-mark hold kubeadm kubelet kubectl
systemctl enable kubelet
cd /opt/kubernetes/images
for archive in /images.tar %s; do ctr --namespace k8s.io images import "$archive"; done`, Minor(l.spec.Releases[0]), images))
	return err
}

// Minor is "1.34" for "1.34.3".
func Minor(release string) string { return release[:strings.LastIndex(release, ".")] }

func (l *Lab) formCluster(ctx context.Context) error {
	const ignored = " --ignore-preflight-errors SystemVerification,Swap,NumCPU"
	first := l.ControlPlane[0]
	var config strings.Builder
	if err := template.Must(template.New("").Parse(kubeadmConfig)).Execute(&config, map[string]string{
		"Token": token, "CertificateKey": certificateKey, "Address": first.Address, "Version": l.spec.Releases[0], "Endpoint": endpoint(), "EtcdTag": etcdTag,
	}); err != nil {
		return err
	}
	if err := first.withFile(ctx, config.String(), `kubeadm init --config "$file" --upload-certs`+ignored); err != nil {
		return err
	}
	join := "kubeadm join " + endpoint() + " --token " + token + " --discovery-token-unsafe-skip-ca-verification" + ignored
	// etcd takes one new member at a time.
	for _, h := range l.ControlPlane[1:] {
		if _, err := h.Run(ctx, join+" --control-plane --certificate-key "+certificateKey+" --apiserver-advertise-address "+h.Address); err != nil {
			return err
		}
	}
	return parallel.Each(l.Workers, func(h *Host) error {
		_, err := h.Run(ctx, join)
		return err
	})
}

// AwaitReady waits for every node, and for the control plane's pods and kube-proxy on each.
func (l *Lab) AwaitReady(ctx context.Context) error {
	return await(ctx, "the cluster", func(ctx context.Context) error {
		for _, h := range l.Nodes() {
			if node, err := l.Client.CoreV1().Nodes().Get(ctx, h.Name, metav1.GetOptions{}); err != nil || !lab.NodeUp(node) {
				return fmt.Errorf("node %s is not up: %w", h.Name, err)
			}
		}
		pods, err := l.Client.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		ready := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return !lab.PodReady(&pod) })
		if wanted := 4*len(l.ControlPlane) + len(l.Nodes()); len(ready) < wanted {
			return fmt.Errorf("%d of its %d pods are Ready", len(ready), wanted)
		}
		return nil
	})
}
