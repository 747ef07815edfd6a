package helm

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"text/template"
	"time"

	"helm.sh/helm/v4/pkg/action"
	chartcommon "helm.sh/helm/v4/pkg/chart/common"
	chartv2 "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/kube/fake"
	"helm.sh/helm/v4/pkg/postrenderer"
	"helm.sh/helm/v4/pkg/release"
	"helm.sh/helm/v4/pkg/release/common"
	releasev1 "helm.sh/helm/v4/pkg/release/v1"
	"helm.sh/helm/v4/pkg/storage"
	"helm.sh/helm/v4/pkg/storage/driver"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"terraform.local/terraform-provider-upgrade/internal/release/chart"
)

// Rendering is what templates see beside their values.
type Rendering struct {
	// Follows is the revision that an upgrade follows, and 0 for an install.
	Follows int
	// Kinds count as served, beside those that are.
	Kinds []schema.GroupVersionKind
	// Later moves the templates' clock.
	Later time.Duration
	// NoLookups lets `lookup` find nothing.
	NoLookups bool
}

// TemplateError is the chart's own failure to render.
type TemplateError struct{ error }

func (e TemplateError) Unwrap() error { return e.error }

// Render fills in a chart's templates as an install or an upgrade would, with the cluster's
// capabilities and lookups, and the post-renderer. It changes nothing.
func (c Client) Render(ctx context.Context, source *chart.Chart, values chart.Values, as Rendering) (*Revision, error) {
	return run(ctx, c, func(ctx context.Context, s *session) (*Revision, error) {
		copied, err := source.Copy()
		if err != nil {
			return nil, err
		}
		if s.sdk.Capabilities, err = s.capabilities(as.Kinds); err != nil {
			return nil, err
		}
		// This is the client of `helm template`. The real one rejects kinds whose CRDs are still to come.
		s.sdk.KubeClient = &fake.PrintingKubeClient{Out: io.Discard}
		s.sdk.CustomTemplateFuncs = template.FuncMap{"now": func() time.Time { return time.Now().Add(as.Later) }}
		if as.NoLookups {
			s.sdk.CustomTemplateFuncs["lookup"] = func(_, _, _, _ string) chart.Values { return chart.Values{} }
		}
		rendered, err := s.dryRun(ctx, copied, values, as.Follows)
		if err != nil {
			return nil, TemplateError{err}
		}
		revision, ok := rendered.(*Revision)
		if !ok {
			return nil, fmt.Errorf("rendering gave a %T", rendered)
		}
		return revision, nil
	})
}

func (s *session) dryRun(ctx context.Context, source *chartv2.Chart, values chart.Values, follows int) (release.Releaser, error) {
	s.sdk.Releases = storage.Init(driver.NewMemory())
	if follows == 0 {
		install := action.NewInstall(s.sdk)
		install.ReleaseName, install.Namespace = s.Name, s.Namespace
		install.DryRunStrategy, install.PostRenderer = action.DryRunServer, s.postRenderer(ctx)
		return install.Run(source, values)
	}
	// Only an upgrade gives templates another revision than 1, and the real history may refuse one.
	previous := &Revision{Name: s.Name, Namespace: s.Namespace, Version: follows, Info: &releasev1.Info{Status: common.StatusDeployed}}
	if err := s.sdk.Releases.Create(previous); err != nil {
		return nil, err
	}
	upgrade := action.NewUpgrade(s.sdk)
	upgrade.Namespace, upgrade.ResetValues = s.Namespace, true
	upgrade.DryRunStrategy, upgrade.PostRenderer = action.DryRunServer, s.postRenderer(ctx)
	return upgrade.Run(s.Name, source, values)
}

func (s *session) capabilities(more []schema.GroupVersionKind) (*chartcommon.Capabilities, error) {
	server, err := s.connection.discovery.ServerVersion()
	if err != nil {
		return nil, err
	}
	capabilities := chartcommon.DefaultCapabilities.Copy()
	capabilities.KubeVersion = chartcommon.KubeVersion{Version: server.GitVersion, Major: server.Major, Minor: server.Minor}
	if capabilities.APIVersions, err = action.GetVersionSet(s.connection.discovery); err != nil {
		return nil, err
	}
	for _, kind := range more {
		capabilities.APIVersions = append(capabilities.APIVersions, kind.GroupVersion().String(), kind.GroupVersion().String()+"/"+kind.Kind)
	}
	return capabilities, nil
}

func (c Client) postRenderer(ctx context.Context) postrenderer.PostRenderer {
	if c.PostRender == nil {
		return nil
	}
	return filter(func(text string) (string, error) { return c.PostRender(ctx, text) })
}

type filter func(string) (string, error)

func (f filter) Run(input *bytes.Buffer) (*bytes.Buffer, error) {
	output, err := f(input.String())
	return bytes.NewBufferString(output), err
}
