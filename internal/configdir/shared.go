package configdir

import (
	"context"
	"fmt"
	"path"
	"time"

	"terraform.local/terraform-provider-upgrade/internal/hostrecord"
	"terraform.local/terraform-provider-upgrade/internal/parallel"
	"terraform.local/terraform-provider-upgrade/internal/poll"
	"terraform.local/terraform-provider-upgrade/internal/progress"
	"terraform.local/terraform-provider-upgrade/internal/step"
)

// visibilityPatience is how long a shared file system may take to show one host's change to another.
const visibilityPatience = 10 * time.Second

// checkShared wants every host to see the lease that was taken through one of them, and names its holder.
func checkShared(ctx context.Context, found *inspection) (ours string, err error) {
	ours, err = hostrecord.SharedHolder(ctx, found.runner, path.Join(found.runner.dir, leaseDir))
	if err != nil {
		return "", err
	}
	return ours, parallel.Each(found.members, func(m *member) error {
		err := poll.Await(progress.WithUnit(ctx, m.Name), visibilityPatience, "the lease to be visible", func(ctx context.Context) error {
			holder, err := hostrecord.SharedHolder(ctx, m, path.Join(m.dir, leaseDir))
			if err == nil && (holder != ours || ours == "") {
				err = fmt.Errorf("%s on %s lacks what was written in %s on %s", m.dir, m.Name, found.runner.dir, found.runner.Name)
			}
			return err
		})
		if err == nil || ctx.Err() != nil {
			return err
		}
		return seesAnother(m, err)
	})
}

// checkAgreement is as much of checkShared as can be done without writing.
func checkAgreement(ctx context.Context, found *inspection, initialLayout string) error {
	return parallel.Each(found.members[1:], func(m *member) error {
		system, _, err := m.readSystem(ctx)
		if err != nil {
			return err
		}
		if layout := system.state(initialLayout).Layout; layout != found.state.Layout {
			return seesAnother(m, fmt.Errorf("it is at %s there, and at %s on %s", layout, found.state.Layout, found.members[0].Name))
		}
		return nil
	})
}

func seesAnother(m *member, cause error) error {
	return &step.Failure{Summary: "Host " + m.Name + " sees another directory", Cause: cause, Remedy: "Check its mount and its config_dir_redirect."}
}
