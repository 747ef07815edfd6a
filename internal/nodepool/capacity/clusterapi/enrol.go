package clusterapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const memberAnnotation = kube.Prefix + "member"

// Enrolment is what a pool's strategy puts on its MachineDeployment.
type Enrolment struct {
	LabelKey, LabelValue string
	// Limits is nil unless the pool writes its strategy.
	Limits *Limits
}

// membership ties a MachineDeployment to a pool, and is written before the changes that it can undo.
type membership struct {
	Format       int           `json:"format"`
	Pool         string        `json:"pool"`
	LabelBefore  *string       `json:"label_before,omitempty"`
	LimitsBefore *limitsBefore `json:"limits_before,omitempty"`
}

// membership is empty when the MachineDeployment has no pool.
func (d *Deployment) membership(annotations map[string]string) (membership, error) {
	text, ok := annotations[memberAnnotation]
	if !ok {
		return membership{}, nil
	}
	return step.DecodeStored[membership](memberAnnotation+" on "+d.String(), []byte(text), marksFormat)
}

// Pending describes what Enrol would change.
func (d *Deployment) Pending(ctx context.Context, e Enrolment) ([]string, error) {
	s, err := d.snapshot(ctx)
	if err != nil {
		return nil, err
	}
	member, err := d.membership(s.deployment.Annotations)
	if err != nil {
		return nil, err
	}
	var pending []string
	if member.Pool != d.pool || s.deployment.Labels[e.LabelKey] != e.LabelValue {
		pending = append(pending, d.String()+": not labelled")
	}
	current, err := d.limitsOf(s)
	switch {
	case err != nil:
		return nil, err
	case e.Limits != nil && !current.equal(*e.Limits):
		pending = append(pending, fmt.Sprintf("%s: want maxSurge %s and maxUnavailable %s", d, &e.Limits.MaxSurge, &e.Limits.MaxUnavailable))
	case e.Limits == nil && member.Pool == d.pool && member.LimitsBefore != nil:
		pending = append(pending, d.String()+": its own strategy is not restored")
	}
	return pending, nil
}

// CheckEnrol refuses what Enrol would, and changes nothing.
func (d *Deployment) CheckEnrol(ctx context.Context, e Enrolment, nodes []*corev1.Node) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	return d.checkEnrol(s, e, nodes)
}

func (d *Deployment) checkEnrol(s snapshot, e Enrolment, nodes []*corev1.Node) error {
	// One node shows that the name is right. Others may be joining or leaving.
	if !slices.ContainsFunc(s.machines, func(m machine) bool { return slices.ContainsFunc(nodes, m.runs) }) {
		if err := d.checkOwns(s, nodes); err != nil {
			return err
		}
	}
	member, err := d.membership(s.deployment.Annotations)
	if err != nil {
		return err
	}
	if member.Pool != "" && member.Pool != d.pool {
		return &step.Failure{
			Summary:   d.String() + " belongs to another pool",
			Attribute: nameAttribute,
			Cause:     fmt.Errorf("its annotation %s names pool %s", memberAnnotation, member.Pool),
			Remedy:    "Give it one strategy, with an entry in infra_requirements for each network function. If that pool is gone, remove the annotation.",
		}
	}
	if e.Limits == nil {
		return nil
	}
	return d.checkRollingUpdate(s)
}

// Enrol labels the MachineDeployment of a pool's nodes, and writes or restores its limits.
func (d *Deployment) Enrol(ctx context.Context, e Enrolment, nodes []*corev1.Node) error {
	s, err := d.snapshot(ctx)
	if err != nil {
		return err
	}
	if err := d.checkEnrol(s, e, nodes); err != nil {
		return err
	}
	current, err := d.limitsOf(s)
	if err == nil && e.Limits == nil {
		err = d.restoreLimits(ctx, s)
	}
	if err != nil {
		return err
	}
	if err := d.edit(ctx, deployments, d.Name, func(live *unstructured.Unstructured) error {
		member, err := d.membership(live.GetAnnotations())
		if err != nil {
			return err
		}
		if before, ok := live.GetLabels()[e.LabelKey]; ok && member.Pool == "" {
			member.LabelBefore = &before
		}
		member.Format, member.Pool = marksFormat, d.pool
		if e.Limits == nil {
			member.LimitsBefore = nil
		} else if member.LimitsBefore == nil {
			member.LimitsBefore = &current
		}
		encoded, err := json.Marshal(member)
		annotate(live, memberAnnotation, new(string(encoded)))
		live.SetLabels(withEntry(live.GetLabels(), e.LabelKey, &e.LabelValue))
		return err
	}); err != nil || e.Limits == nil {
		return err
	}
	return d.writeLimits(ctx, s, *e.Limits)
}

// Discharge undoes Enrol, and sweeps the machines. A MachineDeployment that is gone has nothing to undo.
func (d *Deployment) Discharge(ctx context.Context, e Enrolment) error {
	s, err := d.snapshot(ctx)
	if errors.Is(err, ErrAbsent) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(d.Sweep(ctx), d.restoreLimits(ctx, s)); err != nil {
		return err
	}
	return d.edit(ctx, deployments, d.Name, func(live *unstructured.Unstructured) error {
		member, err := d.membership(live.GetAnnotations())
		if err != nil || member.Pool != d.pool {
			return err
		}
		if labels := live.GetLabels(); labels[e.LabelKey] == e.LabelValue {
			live.SetLabels(withEntry(labels, e.LabelKey, member.LabelBefore))
		}
		annotate(live, memberAnnotation, nil)
		return nil
	})
}
