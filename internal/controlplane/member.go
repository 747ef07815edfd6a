package controlplane

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiversion "k8s.io/apimachinery/pkg/version"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/kubeversion"
	"terraform.local/terraform-provider-upgrade/internal/rollout"
)

// endpointAnnotation is in an API server's manifest and so on its pod, which ties a host to its Node.
const endpointAnnotation = "kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint"

// versioned are the components that have the version of Kubernetes.
var versioned = []string{kubeversion.APIServer, kubeversion.ControllerManager, kubeversion.Scheduler}

// member is a host of the control plane, as it was last seen.
type member struct {
	*hostrecord.Unit
	sighting
}

// sighting is what a host says of itself. It asks its own API server, so no load balancer and no other host can mislead it.
type sighting struct {
	endpoint string
	// declared are the releases in the manifests of the versioned components.
	declared []kubeversion.Release
	// etcdImage is empty where etcd is external.
	etcdImage string

	// fault is why its API server is not ready. The rest is set only without one.
	fault   string
	server  kubeversion.Release
	cluster string
	pods    kubeversion.Pods
}

func sight(ctx context.Context, h host.Host) (sighting, error) {
	output, err := host.Output(ctx, h, script("inspect", nil, questionTimeout))
	if err != nil {
		return sighting{fault: err.Error()}, err
	}
	facts := map[string]string{}
	for line := range strings.Lines(output) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		facts[key] = value
	}
	s := sighting{endpoint: facts["endpoint"], etcdImage: facts[kubeversion.Etcd], fault: facts["fault"]}
	for _, component := range versioned {
		release, err := kubeversion.Parse(kubeversion.ImageTag(facts[component]))
		if err != nil {
			return sighting{fault: err.Error()}, fmt.Errorf("the tag of the image in the manifest of %s: %w", component, err)
		}
		s.declared = append(s.declared, release)
	}
	if s.fault == "" {
		if err := s.readAnswers(facts); err != nil {
			s.fault = "its answer cannot be read: " + err.Error()
		}
	}
	return s, nil
}

func (s *sighting) readAnswers(facts map[string]string) (err error) {
	var info apiversion.Info
	var namespace corev1.Namespace
	var pods corev1.PodList
	if err := errors.Join(
		json.Unmarshal([]byte(facts["version"]), &info), json.Unmarshal([]byte(facts["namespace"]), &namespace), json.Unmarshal([]byte(facts["pods"]), &pods),
	); err != nil {
		return err
	}
	s.cluster, s.pods = "cluster "+string(namespace.UID), kubeversion.PodsOf(&pods)
	s.server, err = kubeversion.Parse(info.GitVersion)
	return err
}

// nodeIn names the host's Node, or nothing.
func (s sighting) nodeIn(pods kubeversion.Pods) string {
	for node, pod := range pods[kubeversion.APIServer] {
		if pod.Annotations[endpointAnnotation] == s.endpoint {
			return node
		}
	}
	return ""
}

// shortfall names the first component that is not Ready, or does not run what its manifest says.
func (s sighting) shortfall() (component string, _ error) {
	if s.fault != "" {
		return kubeversion.APIServer, fmt.Errorf("its API server is not ready: %s", s.fault)
	}
	if s.server != s.declared[0] {
		return kubeversion.APIServer, fmt.Errorf("its API server runs %s", s.server)
	}
	node := s.nodeIn(s.pods)
	for i, component := range versioned {
		if running, err := kubeversion.Parse(s.pods.Tag(component, node)); err == nil && running != s.declared[i] {
			return component, fmt.Errorf("%s runs %s", component, running)
		}
		if !s.pods.Ready(component, node) {
			return component, fmt.Errorf("%s is not Ready", component)
		}
	}
	if s.hasEtcd() && !s.pods.Ready(kubeversion.Etcd, node) {
		return kubeversion.Etcd, errors.New("etcd is not Ready")
	}
	return "", nil
}

func (s sighting) hasEtcd() bool { return s.etcdImage != "" }

func (s sighting) serves() bool {
	_, err := s.shortfall()
	return err == nil
}

func (s sighting) oldest() kubeversion.Release {
	return slices.MinFunc(s.declared, kubeversion.Compare)
}

func (s sighting) newest() kubeversion.Release {
	return slices.MaxFunc(s.declared, kubeversion.Compare)
}

func (m *member) position() position {
	p := position{host: m.Name, oldest: m.oldest(), newest: m.newest()}
	if m.InFlight() {
		hop, _ := kubeversion.Parse(m.Mark.Hop) // With none, it belongs to whichever hop is next.
		p.inFlight = &hop
	}
	return p
}

// facts goes by the mark as well as the manifests, since kubeadm has more to do once it has replaced those.
func (m *member) facts(hop kubeversion.Release) rollout.Unit {
	unit := rollout.Unit{Name: m.Name, CarriesLoad: m.fault == "", Available: m.serves()}
	reached := !m.oldest().Before(hop)
	switch {
	case m.InFlight() && reached && (m.Mark.Hop != hop.String() || m.Mark.Ran == m.Mark.Hop):
		unit.Progress, unit.CarriesLoad = rollout.OnTrial, m.HasRejoined()
	case m.InFlight():
		unit.Progress = rollout.Begun
	case reached:
		unit.Progress = rollout.Done
	}
	return unit
}
