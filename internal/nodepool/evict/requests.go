package evict

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const requestsRemedy = "The provider's guide to workloads has the settings that lose none, and upgrade_nodepool_preflight lists every workload."

var (
	noProbe    = cause{kind: "dropped_requests", format: "With no readiness probe, new pods get requests before they can answer: %s", remedy: requestsRemedy}
	noPreStop  = cause{kind: "dropped_requests", format: "With no preStop pause, a server that exits at once on SIGTERM loses requests: %s", remedy: requestsRemedy}
	localRoute = cause{kind: "dropped_requests", format: "With externalTrafficPolicy Local, a load balancer sends to an emptied node until its check fails: %s", remedy: requestsRemedy}
)

// RequestWarnings names the workloads on these nodes that stand behind a Service, and may drop requests even in a correct roll.
func (d *Drainer) RequestWarnings(ctx context.Context, nodes []string) []step.Warning {
	services, err := listServices(ctx, d.cluster)
	if err != nil {
		return []step.Warning{{Kind: "unchecked", Summary: "The plan could not look for workloads that may drop requests", Detail: err.Error()}}
	}
	risks, judged := causes{}, map[types.UID]bool{}
	for _, node := range nodes {
		for _, pod := range slices.DeleteFunc(d.view.PodsOn(node), finished) {
			if w := workloadOf(d.view, pod); !judged[w.uid] {
				behind := services.selecting(pod)
				judged[w.uid] = len(behind) > 0
				d.addRisks(risks, pod, behind)
			}
		}
	}
	return risks.warnings()
}

func (d *Drainer) addRisks(risks causes, pod *corev1.Pod, behind []*corev1.Service) {
	for _, service := range behind {
		for _, risk := range risksOf(pod, service) {
			// A pod that stays, such as a DaemonSet's, goes down with its node.
			if risk == localRoute || d.rules.mustLeave(pod) {
				risks.add(risk, workloadOf(d.view, pod).String())
			}
		}
	}
}

func risksOf(pod *corev1.Pod, service *corev1.Service) (risks []cause) {
	// A container need not declare its ports.
	servers := slices.DeleteFunc(slices.Clone(pod.Spec.Containers), func(c corev1.Container) bool { return !serves(c, service) })
	if len(servers) == 0 {
		servers = pod.Spec.Containers
	}
	if len(pod.Spec.ReadinessGates) == 0 && !slices.ContainsFunc(servers, func(c corev1.Container) bool { return c.ReadinessProbe != nil }) {
		risks = append(risks, noProbe)
	}
	if !slices.ContainsFunc(servers, func(c corev1.Container) bool { return c.Lifecycle != nil }) {
		risks = append(risks, noPreStop)
	}
	if service.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal {
		risks = append(risks, localRoute)
	}
	return risks
}

func serves(container corev1.Container, service *corev1.Service) bool {
	return slices.ContainsFunc(service.Spec.Ports, func(port corev1.ServicePort) bool {
		return slices.ContainsFunc(container.Ports, func(own corev1.ContainerPort) bool {
			return port.TargetPort == intstr.FromInt32(own.ContainerPort) || port.TargetPort == intstr.FromString(own.Name)
		})
	})
}

// services lists each under one of the labels that it asks for, so that no pod is matched against all.
type services map[namespacedLabel][]*corev1.Service

type namespacedLabel struct{ namespace, key, value string }

func listServices(ctx context.Context, cluster *kube.Cluster) (services, error) {
	found, options := services{}, metav1.ListOptions{Limit: 1000}
	for {
		var page *corev1.ServiceList
		if err := kube.Retry(ctx, func() (err error) {
			page, err = cluster.CoreV1().Services(metav1.NamespaceAll).List(ctx, options)
			return err
		}); err != nil {
			return nil, err
		}
		for _, service := range page.Items {
			found.add(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: service.Namespace}, Spec: service.Spec})
		}
		if options.Continue = page.Continue; options.Continue == "" {
			return found, nil
		}
	}
}

// add takes the label with the shortest list.
func (all services) add(service *corev1.Service) {
	var rarest namespacedLabel
	for key, value := range service.Spec.Selector {
		if label := (namespacedLabel{service.Namespace, key, value}); rarest.key == "" || len(all[label]) < len(all[rarest]) {
			rarest = label
		}
	}
	if rarest.key != "" && service.Spec.Type != corev1.ServiceTypeExternalName {
		all[rarest] = append(all[rarest], service)
	}
}

func (all services) selecting(pod *corev1.Pod) (found []*corev1.Service) {
	for key, value := range pod.Labels {
		for _, service := range all[namespacedLabel{pod.Namespace, key, value}] {
			if labels.ValidatedSetSelector(service.Spec.Selector).Matches(labels.Set(pod.Labels)) {
				found = append(found, service)
			}
		}
	}
	return found
}
