package kube

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

const (
	// nodePodLabel has the UID of the pod's node as its value.
	nodePodLabel = Prefix + "node-pod"
	// nodePodStart allows for pulling the image.
	nodePodStart = 5 * time.Minute

	streamSeparator = "\n--upgrade-stderr--\n"
	// nodePodScript reports through the termination message, which holds 4,096
	// bytes. Unlike logs and exec, it needs no route from the API server to the kubelet.
	// The trap lets the command finish when its pod is deleted.
	nodePodScript = `trap : TERM
nsenter -t 1 -m -u -i -n -p -- sh -c "$1" >/tmp/stdout 2>/tmp/stderr
code=$?
{ tail -c 1900 /tmp/stdout; printf %s "$2"; tail -c 1900 /tmp/stderr; } >/dev/termination-log
exit $code`
)

// hopelessWaits are the reasons for which a container will not start unaided.
var hopelessWaits = []string{
	"ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError", "CreateContainerError",
}

// NodePod is a host.Host that runs each command as root in the namespaces of a
// node's first process, from a privileged pod. The image needs sh, tail and nsenter.
type NodePod struct {
	Cluster   *Cluster
	Node      *corev1.Node
	Namespace string
	Image     string
}

// IsNodePod reports whether a NodePod made the pod.
func IsNodePod(pod *corev1.Pod) bool { return pod.Labels[nodePodLabel] != "" }

// Run implements host.Host. After cancellation, a command that has started runs to its
// end, and one that has not never will. The pod's phase lags too much to tell which it is.
func (n NodePod) Run(ctx context.Context, command host.Command) (host.Result, error) {
	pods := n.Cluster.CoreV1().Pods(n.Namespace)
	pod := n.pod(command)
	err := Retry(ctx, func() error {
		_, err := pods.Create(ctx, pod, metav1.CreateOptions{})
		return err
	})
	switch {
	case err == nil || apierrors.IsAlreadyExists(err):
	case IsTransient(err) || ctx.Err() != nil:
		return host.Result{}, fmt.Errorf("create a pod on node %s: %w", n.Node.Name, err)
	default:
		return host.Result{}, n.cannotRun(err)
	}

	pod, err = n.awaitEnd(ctx, pod)
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	_ = pods.Delete(cleanup, pod.Name, metav1.DeleteOptions{}) // SweepNodePods tries again.
	if err != nil {
		return host.Result{}, err
	}
	return n.result(pod)
}

func (n NodePod) pod(command host.Command) *corev1.Pod {
	// The kubelet expands $(NAME) in a command, and reads $$ as $.
	literal := func(text string) string { return strings.ReplaceAll(text, "$", "$$") }
	grace := cmp.Or(command.Timeout, time.Hour) + time.Minute
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name:            "upgrade-node-" + strings.ToLower(rand.Text()[:10]),
			Labels:          labels.Merge(ManagedBy(), labels.Set{nodePodLabel: string(n.Node.UID)}),
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: n.Node.Name, UID: n.Node.UID}},
		},
		Spec: corev1.PodSpec{
			NodeName:                      n.Node.Name,
			HostPID:                       true,
			HostNetwork:                   true,
			RestartPolicy:                 corev1.RestartPolicyNever,
			AutomountServiceAccountToken:  new(false),
			EnableServiceLinks:            new(false),
			TerminationGracePeriodSeconds: new(int64(grace.Seconds())),
			Tolerations:                   []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
			Containers: []corev1.Container{{
				Name:            "command",
				Image:           n.Image,
				ImagePullPolicy: corev1.PullIfNotPresent,
				Command:         []string{"sh", "-c", literal(nodePodScript), "sh", literal(command.Shell()), streamSeparator},
				SecurityContext: &corev1.SecurityContext{Privileged: new(true), RunAsUser: new(int64(0))},
			}},
		},
	}
}

// awaitEnd returns the pod as it was last seen, with or without an error.
func (n NodePod) awaitEnd(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	created := time.Now()
	err := poll.Until(ctx, time.Second, func() (bool, error) {
		current, err := n.Cluster.CoreV1().Pods(n.Namespace).Get(ctx, pod.Name, metav1.GetOptions{})
		if IsTransient(err) || ctx.Err() != nil {
			return false, nil //nolint:nilerr // The poll asks again, or ends with the context's cause.
		}
		if err != nil {
			return false, fmt.Errorf("follow pod %s/%s: %w", n.Namespace, pod.Name, err)
		}
		pod = current
		switch state := containerState(pod); {
		case state.Waiting != nil && slices.Contains(hopelessWaits, state.Waiting.Reason):
			return false, n.cannotRun(fmt.Errorf("%s: %s", state.Waiting.Reason, state.Waiting.Message))
		case pod.Status.Phase == corev1.PodPending && time.Since(created) > nodePodStart:
			return false, n.cannotRun(fmt.Errorf("its pod did not start in %s", nodePodStart))
		}
		return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed, nil
	})
	return pod, err
}

func (n NodePod) result(pod *corev1.Pod) (host.Result, error) {
	ended := containerState(pod).Terminated
	switch {
	case ended == nil:
		return host.Result{}, fmt.Errorf("%w node %s: its kubelet refused the pod: %s", host.ErrUnreachable, n.Node.Name, pod.Status.Message)
	case ended.Reason == "StartError":
		return host.Result{}, n.cannotRun(errors.New(ended.Message))
	}
	stdout, stderr, reported := strings.Cut(ended.Message, streamSeparator)
	if !reported {
		return host.Result{}, fmt.Errorf("the pod on node %s ended before its command did: %s, exit status %d",
			n.Node.Name, ended.Reason, ended.ExitCode)
	}
	return host.Result{ExitCode: int(ended.ExitCode), Stdout: stdout, Stderr: stderr}, nil
}

func (n NodePod) cannotRun(cause error) error {
	return &step.Failure{
		Summary: "Cannot run a pod on node " + n.Node.Name,
		Cause:   cause,
		Remedy: fmt.Sprintf("Namespace %s must allow privileged pods, and the node must be able to pull %s, "+
			"which needs sh, tail and nsenter.", n.Namespace, n.Image),
	}
}

func containerState(pod *corev1.Pod) corev1.ContainerState {
	// An admission webhook may have added containers.
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == "command" {
			return status.State
		}
	}
	return corev1.ContainerState{}
}
