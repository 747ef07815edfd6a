// Package helm is the provider's only door to Helm's actions, a verb a file. It leaves
// ordinary releases, stored in Secrets as the helm CLI stores them.
package helm

import (
	"context"
	"io"
	"log"
	"log/slog"
	"sync"

	"helm.sh/helm/v4/pkg/action"
	helmkube "helm.sh/helm/v4/pkg/kube"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"terraform.local/terraform-provider-upgrade/internal/manifest"
)

// configureSDK sets what the SDK only offers for a whole process.
var configureSDK = sync.OnceFunc(func() {
	helmkube.ManagedFieldsManager = manifest.HelmManager
	// The SDK prints values that it cannot merge to the standard logger, which ends in Terraform's log.
	log.SetOutput(io.Discard)
})

// Client acts on one release. Its errors may quote values.
type Client struct {
	Config    *rest.Config
	Namespace string
	Name      string
	// Scrub removes secrets from text that comes from Helm or from the release's objects.
	Scrub func(string) string
	// PostRender (optional) edits each manifest that is rendered, with its hooks.
	PostRender func(ctx context.Context, manifest string) (string, error)
}

// session is the SDK, bound to a context: once that ends, none of its requests reaches the cluster.
type session struct {
	Client
	sdk        *action.Configuration
	connection *connection
	clientset  kubernetes.Interface
	objects    *objects
	store      *store
}

// run does work in a session, and returns as soon as ctx ends. The SDK cannot be stopped
// part-way, so work may linger, but it can change nothing. Work must give the SDK no context
// that ends: an action would then race with its own goroutine over the revision.
func run[T any](ctx context.Context, c Client, work func(context.Context, *session) (T, error)) (T, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var zero T
	s, err := open(ctx, c)
	if err != nil {
		return zero, err
	}
	var result T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work(ctx, s)
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return zero, context.Cause(ctx)
	}
}

// do is run for work with no result.
func do(ctx context.Context, c Client, work func(context.Context, *session) error) error {
	_, err := run(ctx, c, func(ctx context.Context, s *session) (struct{}, error) { return struct{}{}, work(ctx, s) })
	return err
}

func open(ctx context.Context, c Client) (*session, error) {
	configureSDK()
	connection, err := connect(ctx, c.Config)
	if err != nil {
		return nil, err
	}
	s := &session{Client: c, connection: connection, clientset: connection.clientset}

	kube := helmkube.New(connection)
	kube.Namespace = c.Namespace
	kube.SetLogger(slog.DiscardHandler)
	s.objects = &objects{Client: kube, mapper: connection.mapper, scrub: c.Scrub}
	s.objects.schemas = schemas{connection.discovery, map[schema.GroupVersion]managedfields.TypeConverter{}}

	s.store = &store{Driver: driver.NewSecrets(s.clientset.CoreV1().Secrets(c.Namespace)), scrub: c.Scrub}

	s.sdk = action.NewConfiguration(action.ConfigurationSetLogger(slog.DiscardHandler))
	s.sdk.RESTClientGetter = connection
	s.sdk.KubeClient = s.objects
	s.sdk.Releases = storage.Init(s.store)
	s.sdk.SetHookOutputFunc(func(_, _, _ string) io.Writer { return io.Discard })
	return s, nil
}
