package helm

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/engine"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/event"
	"github.com/fluxcd/cli-utils/pkg/kstatus/polling/statusreaders"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	helmkube "helm.sh/helm/v4/pkg/kube"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// Patience limits the waits of an action. Running out of it fails the action in an orderly
// way, with the failure recorded, which the end of its context does not.
type Patience struct {
	// Each limits the wait for each hook, and the wait for readiness.
	Each time.Duration
	// Until ends all waits, unless it is zero.
	Until time.Time
}

// limit applies patience to the session's waits.
func (s *session) limit(ctx context.Context, patience Patience) {
	s.objects.waits = waits{ctx: ctx, until: patience.Until}
}

type waits struct {
	ctx   context.Context
	until time.Time
}

// start gives the context of one wait.
func (w waits) start(timeout time.Duration) (context.Context, context.CancelFunc) {
	if !w.until.IsZero() {
		timeout = min(timeout, time.Until(w.until))
	}
	return context.WithTimeoutCause(w.ctx, timeout, fmt.Errorf("gave up after %s", max(timeout, 0).Round(time.Second)))
}

// GetWaiterWithOptions is how every action gets its waiter.
func (o *objects) GetWaiterWithOptions(helmkube.WaitStrategy, ...helmkube.WaitOption) (helmkube.Waiter, error) {
	return waiter{o}, nil
}

// waiter is Helm's status watcher, with progress and with errors that say what was waited for.
type waiter struct{ *objects }

func (w waiter) Wait(list helmkube.ResourceList, timeout time.Duration) error {
	return w.untilReady(list, timeout, false)
}

// WaitWithJobs watches each Job by itself, since one that has ended may be deleted before the rest are ready.
func (w waiter) WaitWithJobs(list helmkube.ResourceList, timeout time.Duration) error {
	jobs := list.Filter(func(object *resource.Info) bool { return object.Mapping.GroupVersionKind.GroupKind() == jobKind })
	if err := parallel.Each(jobs, func(job *resource.Info) error { return w.untilReady(helmkube.ResourceList{job}, timeout, true) }); err != nil {
		return err
	}
	return w.Wait(list.Difference(jobs), timeout)
}

func (w waiter) WatchUntilReady(list helmkube.ResourceList, timeout time.Duration) error {
	return w.until("hook "+names(list), list, timeout, helmkube.Waiter.WatchUntilReady)
}

func (w waiter) WaitForDelete(list helmkube.ResourceList, timeout time.Duration) error {
	list = withoutCRDs(list)
	return w.until("the removal of "+names(list), list, timeout, helmkube.Waiter.WaitForDelete)
}

type waitMethod func(helmkube.Waiter, helmkube.ResourceList, time.Duration) error

func (w waiter) until(what string, list helmkube.ResourceList, timeout time.Duration, wait waitMethod) error {
	if len(list) == 0 {
		return nil
	}
	ctx, cancel := w.waits.start(timeout)
	defer cancel()
	progress.Waiting(ctx, w.scrub(what))
	sdk, err := w.Client.GetWaiterWithOptions(helmkube.StatusWatcherStrategy, helmkube.WithWaitContext(ctx))
	if err != nil {
		return err
	}
	if err = wait(sdk, list, timeout); err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w waiting for %s", context.Cause(ctx), what)
	}
	return err
}

func (w waiter) untilReady(list helmkube.ResourceList, timeout time.Duration, finishJobs bool) error {
	if len(list) == 0 {
		return nil
	}
	ctx, cancel := w.waits.start(timeout)
	defer cancel()
	watch := &readiness{
		StatusReader: statusReader{statusreaders.NewDefaultStatusReader(w.mapper), finishJobs},
		unready:      map[string]string{},
		report:       func(what string) { progress.Waiting(ctx, "its objects to be ready ("+w.scrub(what)+")") },
	}
	sdk, err := w.Client.GetWaiterWithOptions(helmkube.StatusWatcherStrategy,
		helmkube.WithWaitContext(ctx), helmkube.WithKStatusReaders(watch))
	if err != nil {
		return err
	}
	err = sdk.Wait(list, timeout)
	if what := watch.summary(); err != nil && ctx.Err() != nil && what != "" {
		return fmt.Errorf("%w waiting for %s", context.Cause(ctx), what)
	}
	return err
}

func names(list helmkube.ResourceList) string {
	described := make([]string, len(list))
	for i, object := range list {
		described[i] = describe(object)
	}
	return step.Names(described)
}

// readiness passes statuses on to the watcher unchanged, and remembers which objects are not ready.
type readiness struct {
	engine.StatusReader
	report func(what string)

	mu      sync.Mutex
	unready map[string]string
}

func (r *readiness) ReadStatusForObject(
	ctx context.Context, reader engine.ClusterReader, object *unstructured.Unstructured,
) (*event.ResourceStatus, error) {
	result, err := r.StatusReader.ReadStatusForObject(ctx, reader, object)
	if err != nil {
		return nil, err
	}
	r.note(object.GetKind()+" "+object.GetName(), result)
	if what := r.summary(); what != "" {
		r.report(what)
	}
	return result, nil
}

func (r *readiness) note(name string, result *event.ResourceStatus) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if result.Status == status.CurrentStatus {
		delete(r.unready, name)
		return
	}
	r.unready[name] = fmt.Sprintf("%s (%s)", name, strings.Join(append([]string{result.Message}, podTrouble(result)...), "; "))
}

func (r *readiness) summary() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return step.Names(slices.Collect(maps.Values(r.unready)))
}

// podTrouble is the status of the first pod below a workload that is not ready, if there is one.
func podTrouble(workload *event.ResourceStatus) []string {
	for _, child := range workload.GeneratedResources {
		if child.Identifier.GroupKind.Kind == "Pod" && child.Status != status.CurrentStatus {
			return []string{child.Identifier.Name + ": " + child.Message}
		}
		if trouble := podTrouble(child); trouble != nil {
			return trouble
		}
	}
	return nil
}
