package clusterapi

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

const rollingUpdate = "RollingUpdate"

// Limits bound the rollouts that Cluster API makes by itself.
type Limits struct{ MaxSurge, MaxUnavailable intstr.IntOrString }

// limitsBefore is what the settings held before we wrote to them.
type limitsBefore struct {
	// Inherited means that the topology had no strategy, and left it to the ClusterClass.
	Inherited      bool                `json:"inherited,omitempty"`
	MaxSurge       *intstr.IntOrString `json:"max_surge,omitempty"`
	MaxUnavailable *intstr.IntOrString `json:"max_unavailable,omitempty"`
}

func (l limitsBefore) equal(want Limits) bool {
	return ptr.Equal(l.MaxSurge, &want.MaxSurge) && ptr.Equal(l.MaxUnavailable, &want.MaxUnavailable)
}

// strategyPath starts at a MachineDeployment's spec, or at its entry in a topology.
func (d *Deployment) strategyPath(below ...string) []string {
	if d.version == v1beta1 {
		return append([]string{"strategy"}, below...)
	}
	return append([]string{"rollout", "strategy"}, below...)
}

func (d *Deployment) limitsOf(s snapshot) (limitsBefore, error) {
	settings, err := s.settings()
	if err != nil {
		return limitsBefore{}, err
	}
	fields, found, err := unstructured.NestedMap(settings.Object, d.strategyPath()...)
	if err != nil || !found {
		return limitsBefore{Inherited: true}, err
	}
	own, err := decode[strategy](&unstructured.Unstructured{Object: fields})
	return limitsBefore{MaxSurge: own.RollingUpdate.MaxSurge, MaxUnavailable: own.RollingUpdate.MaxUnavailable}, err
}

func (d *Deployment) checkRollingUpdate(s snapshot) error {
	kind, _, err := unstructured.NestedString(s.rawDeployment.Object, append([]string{"spec"}, d.strategyPath("type")...)...)
	if err != nil || kind == "" || kind == rollingUpdate {
		return err
	}
	return &step.Failure{
		Summary:   d.String() + " takes no maxSurge or maxUnavailable",
		Attribute: attribute + ".write_strategy",
		Cause:     fmt.Errorf("its strategy is %s", kind),
		Remedy:    "Turn write_strategy off, or change the strategy to " + rollingUpdate + ".",
	}
}

func (d *Deployment) writeLimits(ctx context.Context, s snapshot, limits Limits) error {
	inEffect, _, err := unstructured.NestedMap(s.rawDeployment.Object, append([]string{"spec"}, d.strategyPath()...)...)
	if err != nil {
		return err
	}
	return d.editSettings(ctx, s, func(settings *unstructured.Unstructured) error {
		// A topology's strategy replaces the whole of its class's, so it starts as a copy of that.
		if _, found, _ := unstructured.NestedMap(settings.Object, d.strategyPath()...); !found && inEffect != nil {
			if err := unstructured.SetNestedMap(settings.Object, inEffect, d.strategyPath()...); err != nil {
				return err
			}
		}
		return d.setLimits(settings, &limits.MaxSurge, &limits.MaxUnavailable)
	})
}

// restoreLimits does nothing unless this pool wrote them.
func (d *Deployment) restoreLimits(ctx context.Context, s snapshot) error {
	member, err := d.membership(s.deployment.Annotations)
	if err != nil || member.Pool != d.pool || member.LimitsBefore == nil {
		return err
	}
	return d.editSettings(ctx, s, func(settings *unstructured.Unstructured) error {
		if member.LimitsBefore.Inherited {
			prune(settings, d.strategyPath())
			return nil
		}
		return d.setLimits(settings, member.LimitsBefore.MaxSurge, member.LimitsBefore.MaxUnavailable)
	})
}

func (d *Deployment) setLimits(settings *unstructured.Unstructured, surge, unavailable *intstr.IntOrString) (err error) {
	for name, value := range map[string]*intstr.IntOrString{"maxSurge": surge, "maxUnavailable": unavailable} {
		switch path := d.strategyPath("rollingUpdate", name); {
		case value == nil:
			prune(settings, path)
		case value.Type == intstr.Int:
			err = unstructured.SetNestedField(settings.Object, int64(value.IntVal), path...)
		default:
			err = unstructured.SetNestedField(settings.Object, value.StrVal, path...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// prune removes a field, and each parent that this empties: v1beta2 refuses an empty object.
func prune(settings *unstructured.Unstructured, path []string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		unstructured.RemoveNestedField(settings.Object, path...)
		if parent, _, _ := unstructured.NestedMap(settings.Object, path[:len(path)-1]...); len(parent) > 0 {
			return
		}
	}
}
