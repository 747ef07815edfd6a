package kube_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/kube"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lease"
	"terraform.local/terraform-provider-upgrade/internal/progress"
)

func aboutNode(unit string) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "v1", Kind: "Node", Name: unit}
}

func messagesAbout(t *testing.T, namespace, name string) []string {
	t.Helper()
	events, err := lab.Shared(t).Client.CoreV1().Events(namespace).List(t.Context(), metav1.ListOptions{
		FieldSelector: "involvedObject.name=" + name + ",reason=Upgrade,source=" + kube.Manager,
	})
	require.NoError(t, err)
	var messages []string
	for _, event := range events.Items {
		messages = append(messages, event.Message)
	}
	return messages
}

func TestPhasesBecomeEventsEvenAfterCancellation(t *testing.T) {
	t.Parallel()
	node := newNode(t).Name
	ctx, cancel := context.WithCancel(progress.WithStep(t.Context(), "drain", ""))
	ctx, flush := connect(t, admin(t)).WithEvents(ctx, aboutNode)
	ctx = progress.WithUnit(ctx, node)

	progress.Phase(ctx, "draining")
	progress.Waiting(ctx, "core/upf-0 to terminate")
	cancel()
	progress.Phase(ctx, "stopped")
	flush()

	assert.ElementsMatch(t, []string{"drain " + node + ": draining", "drain " + node + ": stopped"}, messagesAbout(t, metav1.NamespaceDefault, node))
}

func TestAnEventGoesToItsSubjectsNamespace(t *testing.T) {
	t.Parallel()
	namespace := lab.Shared(t).NewNamespace(t)
	ctx, flush := connect(t, admin(t)).WithEvents(progress.WithStep(t.Context(), "surge", ""), func(string) corev1.ObjectReference {
		return corev1.ObjectReference{APIVersion: "v1", Kind: "ConfigMap", Namespace: namespace, Name: "pool"}
	})

	progress.Phase(ctx, "adding 1 node")
	flush()

	assert.Equal(t, []string{"surge adding 1 node"}, messagesAbout(t, namespace, "pool"))
}

func TestASilentServerHoldsUpNeitherTheWorkNorItsEnd(t *testing.T) {
	t.Parallel()
	config := rest.CopyConfig(lab.Shared(t).Config)
	config.Wrap(func(http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			<-request.Context().Done()
			return nil, request.Context().Err()
		})
	})
	cluster, err := kube.Connect(config, lease.DefaultDuration)
	require.NoError(t, err)
	ctx, flush := cluster.WithEvents(progress.WithUnit(t.Context(), "w3"), aboutNode)

	ended := background(func() error {
		for range 1000 {
			progress.Phase(ctx, "draining")
		}
		flush()
		return nil
	})

	require.NoError(t, receive(t, ended))
}
