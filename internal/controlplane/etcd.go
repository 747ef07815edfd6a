package controlplane

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
)

// etcdEnv tells a script how to reach the host's own member, which its pod's flags say.
func (s sighting) etcdEnv() (map[string]string, error) {
	pod := s.pods[kubeversion.Etcd][s.nodeIn(s.pods)]
	if pod == nil {
		return nil, errors.New("its API server shows no pod of etcd")
	}
	dataDir := etcdFlag(pod, "data-dir")
	env := map[string]string{"ETCD_POD": pod.Name, "ETCD_URL": etcdURL(pod), "ETCD_PKI": path.Dir(etcdFlag(pod, "trusted-ca-file")), "ETCD_DIR": dataDir, "ETCD_HOST_DIR": dataDir}
	for _, volume := range pod.Spec.Volumes {
		if volume.HostPath != nil && slices.ContainsFunc(kubeversion.Container(pod).VolumeMounts, func(mount corev1.VolumeMount) bool {
			return mount.Name == volume.Name && mount.MountPath == dataDir
		}) {
			env["ETCD_HOST_DIR"] = volume.HostPath.Path
		}
	}
	return env, nil
}

func etcdFlag(pod *corev1.Pod, name string) (value string) {
	for _, word := range slices.Concat(kubeversion.Container(pod).Command, kubeversion.Container(pod).Args) {
		if rest, ok := strings.CutPrefix(word, "--"+name+"="); ok {
			value = rest
		}
	}
	return value
}

func etcdURL(pod *corev1.Pod) string {
	first, _, _ := strings.Cut(etcdFlag(pod, "advertise-client-urls"), ",")
	return first
}

// askQuorum asks etcd itself, through a host that serves. It counts a member that no Node is left of, which pods would not show.
// Members have the names of their nodes, where they have one.
func askQuorum(ctx context.Context, h host.Host, seen sighting) (kubeversion.Quorum, error) {
	env, err := seen.etcdEnv()
	if err != nil {
		return nil, err
	}
	output, err := host.Output(ctx, h, script("members", env, questionTimeout))
	if err != nil {
		return nil, err
	}
	return readQuorum(output, seen.pods)
}

func readQuorum(output string, pods kubeversion.Pods) (kubeversion.Quorum, error) {
	var list struct {
		Members []struct {
			ID         uint64   `json:"ID"`
			Name       string   `json:"name"`
			ClientURLs []string `json:"clientURLs"`
			IsLearner  bool     `json:"isLearner"`
		} `json:"members"`
	}
	type health struct {
		Endpoint string `json:"endpoint"`
		Health   bool   `json:"health"`
	}
	var healths []health
	decoder := json.NewDecoder(strings.NewReader(output))
	if err := errors.Join(decoder.Decode(&list), decoder.Decode(&healths)); err != nil {
		return nil, fmt.Errorf("the answer of etcdctl cannot be read: %w", err)
	}
	quorum := kubeversion.Quorum{}
	for _, m := range list.Members {
		name := cmp.Or(m.Name, fmt.Sprintf("member %x", m.ID))
		for node, pod := range pods[kubeversion.Etcd] {
			if slices.Contains(m.ClientURLs, etcdURL(pod)) {
				name = node
			}
		}
		if _, taken := quorum[name]; taken {
			name = fmt.Sprintf("%s (%x)", name, m.ID)
		}
		if !m.IsLearner {
			quorum[name] = slices.ContainsFunc(healths, func(h health) bool { return h.Health && slices.Contains(m.ClientURLs, h.Endpoint) })
		}
	}
	return quorum, nil
}

// etcdObstacle says what to wait for before a host's member is restarted. It changes no member, so a host's own work may call it.
func (c *ControlPlane) etcdObstacle(ctx context.Context, m *member) (waitingFor string) {
	if !m.hasEtcd() {
		return ""
	}
	waitingFor = "a host that can say how etcd is"
	for _, asked := range c.members {
		seen, _ := sight(ctx, asked) // Its fault says the same.
		if seen.fault != "" {
			continue
		}
		quorum, err := askQuorum(ctx, asked, seen)
		if err != nil {
			waitingFor = fmt.Sprintf("a host that can say how etcd is (%s: %s)", asked.Name, err)
			continue
		}
		node := m.nodeIn(seen.pods)
		if _, known := quorum[node]; !known {
			return "etcd to list " + m.Name + " among its members"
		}
		return quorum.Obstacle(node)
	}
	if len(c.spec.Hosts) == 1 && m.InFlight() {
		// It is down, and there is no other to protect.
		return ""
	}
	return waitingFor
}
