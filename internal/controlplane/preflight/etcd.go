package preflight

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/yaml"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// firstWithEtcd36 is the first minor whose kubeadm installs etcd 3.6 or later.
const firstWithEtcd36 = 34

var (
	etcd36 = version.MajorMinor(3, 6)
	// safeBefore36 is the first that mends its list of members, in which 3.6 would find removed ones again.
	safeBefore36 = version.MustParseGeneric("3.5.26")
)

// checkEtcd is for an etcd that kubeadm runs. Any other is its vendor's or its owner's to upgrade.
func (s *survey) checkEtcd(ctx context.Context) error {
	var behind, lines []string
	for _, node := range slices.Sorted(maps.Keys(s.pods[kubeversion.Etcd])) {
		running, err := version.ParseGeneric(s.pods.Tag(kubeversion.Etcd, node))
		if err != nil {
			s.warn(kindUnchecked, "Cannot check etcd on "+node, "The tag of its image is no version.", []string{node})
		} else if running.LessThan(safeBefore36) {
			behind, lines = append(behind, node), append(lines, node+" runs "+running.String())
		}
	}
	if len(behind) == 0 {
		return nil
	}
	pinned, err := s.pinnedEtcd(ctx)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err := s.excuse(err, "which etcd kubeadm would install", "get the ConfigMap kube-system/kubeadm-config"); err != nil {
		return err
	}
	why := "kubeadm installs 3.6 from Kubernetes " + kubeversion.Series(firstWithEtcd36)
	reaches36 := s.to.Minor >= firstWithEtcd36
	if tag, err := version.ParseGeneric(pinned); err == nil {
		why, reaches36 = "kubeadm installs "+pinned+", its etcd.local.imageTag", tag.AtLeast(etcd36)
	}
	if reaches36 {
		s.warn("etcd", "etcd 3.6 is safe only after "+safeBefore36.String(), fmt.Sprintf(
			"%s, and %s. Members that were once removed can come back, and stop the cluster. "+
				"Set etcd.local.imageTag in kubeadm-config to %s-0 or a later 3.5 for one upgrade first.", why, step.Names(lines), safeBefore36), behind)
	}
	return nil
}

func (s *survey) pinnedEtcd(ctx context.Context) (tag string, err error) {
	var stored *corev1.ConfigMap
	if err := kube.Retry(ctx, func() error {
		stored, err = s.cluster.CoreV1().ConfigMaps(metav1.NamespaceSystem).Get(ctx, "kubeadm-config", metav1.GetOptions{})
		return err
	}); err != nil {
		return "", err
	}
	var config struct {
		Etcd struct {
			Local struct {
				ImageTag string `json:"imageTag"`
			} `json:"local"`
		} `json:"etcd"`
	}
	if err := yaml.Unmarshal([]byte(stored.Data["ClusterConfiguration"]), &config); err != nil {
		return "", fmt.Errorf("read kubeadm-config: %w", err)
	}
	return config.Etcd.Local.ImageTag, nil
}
