package release

import (
	"cmp"
	"fmt"
	"slices"

	releaseutil "helm.sh/helm/v4/pkg/release/v1/util"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// replicated is what a manifest's budgets, workloads and autoscalers say of replicas.
type replicated struct {
	metav1.PartialObjectMetadata
	Spec struct {
		policyv1.PodDisruptionBudgetSpec
		Replicas       *int                        `json:"replicas"`
		Template       corev1.PodTemplateSpec      `json:"template"`
		MinReplicas    *int                        `json:"minReplicas"`
		ScaleTargetRef struct{ Kind, Name string } `json:"scaleTargetRef"`
	} `json:"spec"`
}

func (s *Step) replicatedByKind(manifest string) map[string][]replicated {
	byKind := map[string][]replicated{}
	for _, document := range releaseutil.SplitManifests(manifest) {
		var object replicated
		if yaml.Unmarshal([]byte(document), &object) == nil {
			object.Namespace = cmp.Or(object.Namespace, s.spec.Namespace)
			byKind[object.Kind] = append(byKind[object.Kind], object)
		}
	}
	for _, objects := range byKind {
		slices.SortFunc(objects, func(a, b replicated) int { return cmp.Compare(a.Name, b.Name) })
	}
	return byKind
}

// podSpecs are those of every object with a pod template, by kind and name.
func podSpecs(byKind map[string][]replicated) map[string]corev1.PodSpec {
	specs := map[string]corev1.PodSpec{}
	for kind, objects := range byKind {
		for _, object := range objects {
			if spec := object.Spec.Template.Spec; len(spec.Containers) > 0 {
				specs[kind+" "+object.Name] = spec
			}
		}
	}
	return specs
}

// budgetWarnings names the budgets of a rendered chart that would block the next roll of its nodes.
func (s *Step) budgetWarnings(byKind map[string][]replicated) (warnings []step.Warning) {
	warn := func(format string, args ...any) {
		warnings = append(warnings, step.Warning{
			Summary: "Release " + s.spec.ID() + " will block the next roll of its nodes",
			Detail:  s.secrets.text(fmt.Sprintf(format, args...)),
		})
	}
	coveredBy := map[string]string{}
	for _, budget := range byKind["PodDisruptionBudget"] {
		replicas := 0
		for _, workload := range slices.Concat(byKind["Deployment"], byKind["StatefulSet"]) {
			if workload.Namespace != budget.Namespace || !kube.Selector(budget.Spec.Selector).Matches(labels.Set(workload.Spec.Template.Labels)) {
				continue
			}
			replicas += fewestReplicas(workload, byKind["HorizontalPodAutoscaler"])
			name := workload.Kind + " " + workload.Name
			if other, ok := coveredBy[workload.Namespace+"/"+name]; ok {
				warn("PodDisruptionBudgets %s and %s both match %s, and Kubernetes evicts no such pod.\nNarrow their selectors.", other, budget.Name, name)
			}
			coveredBy[workload.Namespace+"/"+name] = budget.Name
		}
		if spec := budget.Spec.PodDisruptionBudgetSpec; replicas > 0 && kube.Allowance(spec, replicas, replicas) <= 0 {
			warn("PodDisruptionBudget %s can never allow a disruption (%s, %s).\nLoosen it or add a replica in the values.",
				budget.Name, kube.BudgetTerms(spec), step.Count(replicas, "replica"))
		}
	}
	return warnings
}

func fewestReplicas(workload replicated, autoscalers []replicated) int {
	for _, autoscaler := range autoscalers {
		target := autoscaler.Spec.ScaleTargetRef
		if autoscaler.Namespace == workload.Namespace && target.Kind == workload.Kind && target.Name == workload.Name {
			return ptr.Deref(autoscaler.Spec.MinReplicas, 1)
		}
	}
	return ptr.Deref(workload.Spec.Replicas, 1)
}
