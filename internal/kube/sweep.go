package kube

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

// SweepNodePods returns once no pod that a NodePod made is left on the nodes. It
// waits for a command that is running.
func (c *Cluster) SweepNodePods(ctx context.Context, namespace string, nodes []*corev1.Node) error {
	ctx, endWait := context.WithCancel(ctx)
	defer endWait()
	waitingFor := "the API server"
	err := poll.Until(ctx, time.Second, func() (swept bool, _ error) {
		err := Retry(ctx, func() error {
			pods, err := c.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: nodePodLabel})
			if err != nil {
				return err
			}
			swept = true
			for _, pod := range pods.Items {
				if !slices.ContainsFunc(nodes, func(node *corev1.Node) bool { return string(node.UID) == pod.Labels[nodePodLabel] }) {
					continue
				}
				stays, err := c.sweepPod(ctx, &pod)
				if err != nil {
					return err
				}
				if stays {
					swept, waitingFor = false, "a command on "+pod.Spec.NodeName+" to end"
				}
			}
			return nil
		})
		if err == nil && !swept {
			progress.Waiting(ctx, waitingFor)
		}
		return swept, err
	})
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("stopped while waiting for %s: %w", waitingFor, err)
	}
	return err
}

func (c *Cluster) sweepPod(ctx context.Context, pod *corev1.Pod) (stays bool, _ error) {
	if pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed {
		node, err := c.CoreV1().Nodes().Get(ctx, pod.Spec.NodeName, metav1.GetOptions{})
		if err != nil && !apierrors.IsNotFound(err) {
			return false, err
		}
		stays = err == nil && NodeReady(node)
	}
	var options metav1.DeleteOptions
	if !stays {
		// It has stopped, or no kubelet would confirm that.
		options.GracePeriodSeconds = new(int64(0))
	} else if pod.Status.Phase == corev1.PodRunning {
		// An older release's pod would not let its command finish.
		return true, nil
	}
	if err := c.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, options); err != nil && !apierrors.IsNotFound(err) {
		return false, err
	}
	return stays, nil
}
