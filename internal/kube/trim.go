package kube

import (
	"context"
	"errors"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
)

// trim drops the bulk of an object, which no drain looks at. It may be called
// again on its result. It takes `any` because client-go's caches are untyped.
func trim(object any) (any, error) {
	if meta, ok := object.(metav1.Object); ok {
		meta.SetManagedFields(nil)
	}
	switch o := object.(type) {
	case *corev1.Pod:
		trimPod(o)
	case *corev1.Node:
		o.Status.Images = nil
	case *appsv1.Deployment:
		o.Annotations, o.Spec.Template.Spec = nil, corev1.PodSpec{NodeName: o.Spec.Template.Spec.NodeName}
	case *appsv1.ReplicaSet:
		o.Annotations = nil
		trimTemplate(&o.Spec.Template)
	case *appsv1.StatefulSet:
		o.Annotations = nil
		trimTemplate(&o.Spec.Template)
	}
	return object, nil
}

func trimTemplate(template *corev1.PodTemplateSpec) {
	template.Annotations, template.Spec = nil, corev1.PodSpec{NodeName: template.Spec.NodeName}
}

// The annotations with which a pod asks not to be disturbed.
const (
	DoNotDisruptAnnotation = "karpenter.sh/do-not-disrupt"
	SafeToEvictAnnotation  = "cluster-autoscaler.kubernetes.io/safe-to-evict"
)

// Trimmed containers share these, since it only matters whether they have a probe or a preStop hook.
var (
	someProbe   = &corev1.Probe{}
	somePreStop = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{}}
)

func trimContainer(c *corev1.Container) {
	kept := corev1.Container{Ports: c.Ports, RestartPolicy: c.RestartPolicy, Resources: corev1.ResourceRequirements{Requests: c.Resources.Requests}}
	// Either keeps a new pod out of its Services until it has started.
	if c.ReadinessProbe != nil || c.StartupProbe != nil {
		kept.ReadinessProbe = someProbe
	}
	if c.Lifecycle != nil && c.Lifecycle.PreStop != nil {
		kept.Lifecycle = somePreStop
	}
	*c = kept
}

func trimPod(pod *corev1.Pod) {
	annotations := pod.Annotations
	pod.Annotations = nil
	for _, key := range []string{corev1.MirrorPodAnnotationKey, DoNotDisruptAnnotation, SafeToEvictAnnotation} {
		if value, ok := annotations[key]; ok && (key != DoNotDisruptAnnotation || !strings.EqualFold(value, "false")) {
			metav1.SetMetaDataAnnotation(&pod.ObjectMeta, key, value)
		}
	}
	for _, containers := range [][]corev1.Container{pod.Spec.InitContainers, pod.Spec.Containers} {
		for i := range containers {
			trimContainer(&containers[i])
		}
	}
	// The clones let go of the longer arrays.
	pod.Spec.Volumes = slices.Clone(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.ConfigMap != nil || v.Secret != nil || v.Projected != nil || v.DownwardAPI != nil || v.HostPath != nil
	}))
	pod.Status = corev1.PodStatus{
		Phase: pod.Status.Phase,
		Conditions: slices.Clone(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type != corev1.PodReady && c.Reason != corev1.PodReasonUnschedulable
		})),
	}
}

// podSource lists in pages, and trims each as it comes. An informer alone would first hold every pod whole.
func podSource(client kubernetes.Interface) *cache.ListWatch {
	const pageSize = 2000
	pods := client.CoreV1().Pods(metav1.NamespaceAll)
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			// With a version, the API server would ignore the limit.
			options.ResourceVersion, options.ResourceVersionMatch, options.Limit = "", "", pageSize
			page, err := pods.List(ctx, options)
			if apierrors.IsResourceExpired(err) {
				// On that error the caller would ask again with no limit, and take one page for all pods.
				return nil, errors.New("the list of pods expired between its pages")
			}
			for i := 0; err == nil && i < len(page.Items); i++ {
				page.Items[i].ManagedFields = nil
				trimPod(&page.Items[i])
			}
			return page, err
		},
		WatchFuncWithContext: pods.Watch,
	}
}
