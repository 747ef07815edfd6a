package release

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/manifest"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// maxManifestSize limits a post-renderer's output. A whole compressed release must fit in a Secret of 1 MiB.
const maxManifestSize = 64 << 20

// postRender runs the post-renderer. Its errors are Failures, and hold none of the manifest's secrets.
func (s *Step) postRender(ctx context.Context, text string) (string, error) {
	input := manifest.Read(text, s.spec.Namespace)
	secrets := newScrubber(slices.Concat(leaves(s.values.secret), input.Secrets()))
	output, err := host.Local{}.Filter(ctx, s.spec.PostRenderer.Command(nil), text, maxManifestSize, secrets.text)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	output = strings.TrimPrefix(output, "\ufeff")
	if err == nil {
		err = s.checkOutput(input, output)
	}
	if err != nil {
		return "", &step.Failure{
			Summary:   "The post-renderer of " + s.unit() + " failed",
			Cause:     err,
			Remedy:    "Nothing was changed. It must read a manifest on its standard input and print one, in a plan too.",
			Attribute: "post_renderer",
			Mendable:  true,
		}
	}
	return output, nil
}

func (s *Step) checkOutput(input manifest.Objects, output string) error {
	objects, err := manifest.Parse(output, s.spec.Namespace)
	switch {
	case err != nil:
		return fmt.Errorf("its output is no manifest: %w", err)
	case len(objects) == 0 && len(input) > 0:
		return errors.New("its output is empty, which would delete every object of the release")
	}
	return nil
}
