// Package clusterapi works on a pool's MachineDeployment in a management
// cluster. Each call reads the live objects first, and is safe to repeat.
package clusterapi

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	group   = "cluster.x-k8s.io"
	v1beta1 = "v1beta1"
	v1beta2 = "v1beta2"

	clusters    = "clusters"
	deployments = "machinedeployments"
	machines    = "machines"

	marksFormat = 1

	attribute     = "scaler.cluster_api"
	nameAttribute = attribute + ".machine_deployment"
)

// ErrAbsent is in the failure of a call whose MachineDeployment does not exist.
var ErrAbsent = errors.New("the management cluster has no such object")

// Deployment is a MachineDeployment in the hands of one pool. It is safe for concurrent use.
type Deployment struct {
	policy.MachineDeployment
	pool    string
	version string
	client  dynamic.Interface
}

// Open picks the newest API version that both sides know. pool owns the marks that the Deployment makes.
func Open(ctx context.Context, management *kube.Cluster, ref policy.MachineDeployment, pool string) (*Deployment, error) {
	// Every reply in v1beta1 warns that it is deprecated.
	config := rest.CopyConfig(management.Config)
	config.WarningHandlerWithContext = rest.NoWarnings{}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	for _, version := range []string{v1beta2, v1beta1} {
		err := kube.Retry(ctx, func() error {
			return management.Discovery().RESTClient().Get().AbsPath("apis", group, version).Do(ctx).Error()
		})
		if err == nil {
			return &Deployment{MachineDeployment: ref, pool: pool, version: version, client: client}, nil
		}
		if !apierrors.IsNotFound(err) {
			return nil, fmt.Errorf("reach the management cluster: %w", err)
		}
	}
	return nil, &step.Failure{
		Summary: "Cannot find " + ref.String(),
		Cause:   fmt.Errorf("%w: it serves neither %s/%s nor %s", ErrAbsent, group, v1beta2, v1beta1),
		Remedy:  "Point the provider's `management_cluster` at the cluster that runs Cluster API.",
	}
}

func (d *Deployment) objects(resource string) dynamic.ResourceInterface {
	return d.client.Resource(schema.GroupVersionResource{Group: group, Version: d.version, Resource: resource}).Namespace(d.Namespace)
}

func (d *Deployment) get(ctx context.Context, resource, name string) (object *unstructured.Unstructured, err error) {
	err = kube.Retry(ctx, func() error {
		object, err = d.objects(resource).Get(ctx, name, metav1.GetOptions{})
		return err
	})
	switch {
	case err == nil:
		return object, nil
	case resource == deployments && apierrors.IsNotFound(err):
		return nil, &step.Failure{
			Summary:   "Cannot find " + d.String(),
			Attribute: nameAttribute,
			Cause:     ErrAbsent,
			Remedy:    "Take the name from `kubectl get machinedeployments`, or correct the provider's `management_cluster`.",
		}
	default:
		return nil, fmt.Errorf("read %s %s/%s: %w", resource, d.Namespace, name, err)
	}
}

// edit changes the live object, and starts again if another writer came
// between. It writes nothing when change changes nothing.
func (d *Deployment) edit(ctx context.Context, resource, name string, change func(*unstructured.Unstructured) error) error {
	err := kube.Retry(ctx, func() error {
		before, err := d.objects(resource).Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		after := before.DeepCopy()
		if err := change(after); err != nil || equality.Semantic.DeepEqual(before, after) {
			return err
		}
		_, err = d.objects(resource).Update(ctx, after, metav1.UpdateOptions{FieldManager: kube.Manager})
		return err
	})
	if err != nil {
		return fmt.Errorf("update %s %s/%s: %w", resource, d.Namespace, name, err)
	}
	return nil
}

func decode[T machineDeployment | machine | cluster | strategy](object *unstructured.Unstructured) (typed T, err error) {
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &typed)
	return typed, err
}

// withEntry sets a label or an annotation, or removes it if value is nil.
func withEntry(entries map[string]string, key string, value *string) map[string]string {
	if value == nil {
		delete(entries, key)
		return entries
	}
	if entries == nil {
		entries = map[string]string{}
	}
	entries[key] = *value
	return entries
}

func annotate(object *unstructured.Unstructured, key string, value *string) {
	object.SetAnnotations(withEntry(object.GetAnnotations(), key, value))
}
