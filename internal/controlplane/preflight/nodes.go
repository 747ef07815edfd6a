package preflight

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// endOfCgroupV1 is also the first minor whose kubelet refuses --pod-infra-container-image.
	endOfCgroupV1    = 35
	endOfContainerd1 = 38

	kubeletPatience = 10 * time.Second
)

func (s *survey) checkNodes(ctx context.Context) error {
	nodes, err := s.cluster.ListNodes(ctx)
	if err != nil {
		return s.excuse(err, "the kubelets and their runtimes", "list nodes")
	}
	var unknown, stranded, ahead, onContainerd1 []string
	var beforeCgroupRule []string
	oldest := s.to.Minor
	for _, node := range nodes {
		kubelet, err := kubeversion.Parse(node.Status.NodeInfo.KubeletVersion)
		switch {
		case err != nil:
			unknown = append(unknown, node.Name)
			continue
		case kubelet.Minor < kubeversion.OldestKubelet(s.to.Minor):
			stranded, oldest = append(stranded, node.Name), min(oldest, kubelet.Minor)
		case kubelet.Minor > s.from.Minor:
			ahead = append(ahead, node.Name)
		}
		if kubelet.Minor < endOfCgroupV1 && s.to.Minor >= endOfCgroupV1 {
			beforeCgroupRule = append(beforeCgroupRule, node.Name)
		}
		if s.to.Minor >= endOfContainerd1 && hasContainerd1(node) {
			onContainerd1 = append(onContainerd1, node.Name)
		}
	}
	if len(unknown) > 0 {
		s.warn(kindUnchecked, "Cannot check the kubelet of "+step.Count(len(unknown), "node"), "No version that can be read is reported by "+step.Names(unknown)+".", unknown)
	}
	if len(ahead) > 0 {
		s.warn("kubelet_skew", "The kubelet is newer than an API server on "+step.Count(len(ahead), "node"),
			fmt.Sprintf("An API server runs %s, which supports no newer minor: %s.", s.from, step.Names(ahead)), ahead)
	}
	if len(stranded) > 0 {
		s.blockers = append(s.blockers, s.strands(stranded, oldest))
	}
	if len(onContainerd1) > 0 {
		s.blockers = append(s.blockers, &step.Failure{
			Kind: kindRuntime, Objects: onContainerd1, Summary: "containerd 1 is on " + step.Count(len(onContainerd1), "node"),
			Cause:  fmt.Errorf("a kubelet of %s or later does not start with it: %s", kubeversion.Series(endOfContainerd1), step.Names(onContainerd1)),
			Remedy: "Upgrade to containerd 2 before those kubelets.",
		})
	}
	s.checkCgroups(ctx, beforeCgroupRule)
	return nil
}

func hasContainerd1(node *corev1.Node) bool {
	version, ok := strings.CutPrefix(node.Status.NodeInfo.ContainerRuntimeVersion, "containerd://")
	return ok && strings.HasPrefix(strings.TrimPrefix(version, "v"), "1.")
}

func (s *survey) strands(nodes []string, oldest int) error {
	farthest := s.to.Minor
	for kubeversion.OldestKubelet(farthest) > oldest {
		farthest--
	}
	remedy := "Upgrade those kubelets first."
	if farthest > s.from.Minor {
		remedy = "Go to " + kubeversion.Series(farthest) + " first, and upgrade those kubelets there."
	}
	return &step.Failure{
		Kind: "kubelet_skew", Objects: nodes, Mendable: true,
		Summary: fmt.Sprintf("Kubernetes %s would strand %s", kubeversion.Series(s.to.Minor), step.Count(len(nodes), "kubelet")),
		Cause: fmt.Errorf("it supports none before %s, and the oldest of %s is at %s",
			kubeversion.Series(kubeversion.OldestKubelet(s.to.Minor)), step.Names(nodes), kubeversion.Series(oldest)),
		Remedy: remedy,
	}
}

// checkCgroups only warns, since a setting that no API shows lets a kubelet stay on cgroup v1.
func (s *survey) checkCgroups(ctx context.Context, nodes []string) {
	if len(nodes) == 0 {
		return
	}
	// Nodes that do not answer must not use up the time of the whole preflight.
	ctx, cancel := context.WithTimeout(ctx, 6*kubeletPatience)
	defer cancel()
	byVersion := map[float64][]string{}
	for i, version := range parallel.Map(nodes, func(node string) float64 { return s.cgroupVersion(ctx, node) }) {
		byVersion[version] = append(byVersion[version], nodes[i])
	}
	series := kubeversion.Series(endOfCgroupV1)
	if v1 := byVersion[1]; len(v1) > 0 {
		s.warn(kindRuntime, "cgroup v1 is on "+step.Count(len(v1), "node"),
			"A kubelet of "+series+" or later does not start on it, unless its configuration sets failCgroupV1 to false: "+step.Names(v1)+".", v1)
	}
	detail := "It does not start with --pod-infra-container-image, and no API shows a kubelet's flags."
	if silent := byVersion[0]; len(silent) > 0 {
		detail += " Nor does it start on cgroup v1, which could not be read for " + step.Names(silent) + ": that takes `get nodes/proxy`, and a kubelet of 1.31 or later."
	}
	s.warn(kindUnchecked, "Cannot check all that a kubelet of "+series+" needs",
		detail+" The `kubelet` requirement checks both on each node, before its drain.", slices.Clone(nodes))
}

// cgroupVersion is 0 if the kubelet does not say.
func (s *survey) cgroupVersion(ctx context.Context, node string) float64 {
	ctx, cancel := context.WithTimeout(ctx, kubeletPatience)
	defer cancel()
	samples, err := readMetric(ctx, s.cluster.CoreV1().RESTClient().Get().Resource("nodes").Name(node).SubResource("proxy").Suffix("metrics"), "kubelet_cgroup_version")
	if err != nil || len(samples) == 0 {
		return 0
	}
	return float64(samples[0].Value)
}
