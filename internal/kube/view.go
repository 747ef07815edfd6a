package kube

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	appslisters "k8s.io/client-go/listers/apps/v1"
	corelisters "k8s.io/client-go/listers/core/v1"
	policylisters "k8s.io/client-go/listers/policy/v1"
	storagelisters "k8s.io/client-go/listers/storage/v1"
	"k8s.io/client-go/tools/cache"

	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// View is the part of a cluster that decides a drain, kept current by watches.
// It may lag the API server, and its objects are trimmed and must not be changed.
type View struct {
	Nodes        corelisters.NodeLister
	Pods         corelisters.PodLister
	Claims       corelisters.PersistentVolumeClaimLister
	Volumes      corelisters.PersistentVolumeLister
	Attachments  storagelisters.VolumeAttachmentLister
	Budgets      policylisters.PodDisruptionBudgetLister
	Deployments  appslisters.DeploymentLister
	ReplicaSets  appslisters.ReplicaSetLister
	StatefulSets appslisters.StatefulSetLister

	pods, replicaSets, budgets cache.Indexer

	mutex   sync.Mutex
	changed chan struct{}
}

// Watch returns a filled View that stays current until ctx ends.
func (c *Cluster) Watch(ctx context.Context) (*View, error) {
	// Informers would retry an unreachable server or a bad credential in silence.
	if err := Retry(ctx, func() error {
		_, err := c.CoreV1().Nodes().List(ctx, metav1.ListOptions{Limit: 1})
		return err
	}); err != nil {
		return nil, fmt.Errorf("read the cluster: %w", err)
	}
	factory := informers.NewSharedInformerFactoryWithOptions(c.Interface, 0, informers.WithTransform(trim))
	factory.InformerFor(&corev1.Pod{}, func(client kubernetes.Interface, _ time.Duration) cache.SharedIndexInformer {
		return cache.NewSharedIndexInformer(podSource(client), &corev1.Pod{}, 0, cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc})
	})
	core, apps := factory.Core().V1(), factory.Apps().V1()
	attachments, budgets := factory.Storage().V1().VolumeAttachments(), factory.Policy().V1().PodDisruptionBudgets()
	view := &View{
		Nodes:        core.Nodes().Lister(),
		Pods:         core.Pods().Lister(),
		Claims:       core.PersistentVolumeClaims().Lister(),
		Volumes:      core.PersistentVolumes().Lister(),
		Attachments:  attachments.Lister(),
		Budgets:      budgets.Lister(),
		Deployments:  apps.Deployments().Lister(),
		ReplicaSets:  apps.ReplicaSets().Lister(),
		StatefulSets: apps.StatefulSets().Lister(),
		pods:         core.Pods().Informer().GetIndexer(),
		replicaSets:  apps.ReplicaSets().Informer().GetIndexer(),
		budgets:      budgets.Informer().GetIndexer(),
		changed:      make(chan struct{}),
	}
	if err := view.addIndexes(); err != nil {
		return nil, err
	}

	filling, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var synced []cache.DoneChecker
	for _, informer := range []cache.SharedIndexInformer{
		core.Nodes().Informer(), core.Pods().Informer(), core.PersistentVolumeClaims().Informer(),
		core.PersistentVolumes().Informer(), attachments.Informer(), budgets.Informer(),
		apps.Deployments().Informer(), apps.ReplicaSets().Informer(), apps.StatefulSets().Informer(),
	} {
		if err := view.follow(informer, fail); err != nil {
			return nil, err
		}
		synced = append(synced, informer.HasSyncedChecker())
	}
	factory.Start(ctx.Done())
	if !cache.WaitFor(filling, "", synced...) {
		return nil, fmt.Errorf("read the cluster: %w", context.Cause(filling))
	}
	return view, nil
}

// follow signals each change. Informers retry for ever, so it passes on the
// refusal that would keep one from ever filling.
func (v *View) follow(informer cache.SharedIndexInformer, fail context.CancelCauseFunc) error {
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { v.signal() },
		UpdateFunc: func(any, any) { v.signal() },
		DeleteFunc: func(any) { v.signal() },
	})
	if err != nil {
		return err
	}
	return informer.SetWatchErrorHandler(func(_ *cache.Reflector, err error) {
		if apierrors.IsForbidden(err) || apierrors.IsNotFound(err) {
			fail(err)
		}
	})
}

func (v *View) signal() {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	close(v.changed)
	v.changed = make(chan struct{})
}

// Changed returns a channel that the next change closes. Take it before
// reading the view, so that no change is missed.
func (v *View) Changed() <-chan struct{} {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	return v.changed
}

// Listed drops the error of a lister's List, which is always nil.
func Listed[T any](objects []T, _ error) []T { return objects }

// Until calls pass after every change, and at least once a second, until it
// waits for nothing or fails. It reports each wait as progress, and names the
// last one when the time is up.
func (v *View) Until(ctx context.Context, timeout time.Duration, pass func(context.Context) (waitingFor string, err error)) error {
	// A busy cluster changes all the time; this keeps passes from filling a core.
	const leastPause = 10 * time.Millisecond

	bounded, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	last := "the API server"
	for bounded.Err() == nil {
		changed := v.Changed()
		waitingFor, err := pass(bounded)
		if bounded.Err() != nil {
			break
		}
		if err != nil || waitingFor == "" {
			return err
		}
		last = waitingFor
		progress.Waiting(bounded, waitingFor)
		time.Sleep(leastPause)
		select {
		case <-changed:
		case <-time.After(time.Second):
		case <-bounded.Done():
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("stopped while waiting for %s: %w", last, ctx.Err())
	}
	return fmt.Errorf("gave up after %s waiting for %s", timeout, last)
}

// Current returns the node as the view has it, unless it is gone or replaced.
func (v *View) Current(known *corev1.Node) (*corev1.Node, bool) {
	live, err := v.Nodes.Get(known.Name)
	return live, err == nil && live.UID == known.UID
}
