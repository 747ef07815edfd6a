package nodepool_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"al.essio.dev/pkg/shellescape"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/host"
	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/nodeconfig"
	"terraform.local/terraform-provider-upgrade/internal/nodepool/policy"
)

const (
	poolSize  = 3
	newKernel = "6.1.0-40-rt"
)

// bed is a chain on simulated nodes, set to version 1 with a surge of one.
type bed struct {
	*chain
	pool *lab.Pool
	// faults holds a file for each command that is to fail.
	faults string
}

func newBed(t *testing.T, spares int) *bed {
	t.Helper()
	return newBedIn(t, lab.Shared(t), spares)
}

// newBedIn surges onto spares if it has any, and otherwise through commands.
func newBedIn(t *testing.T, cluster *lab.Cluster, spares int) *bed {
	t.Helper()
	pool := cluster.NewPool(t, lab.PoolSpec{Size: poolSize, Spares: spares})
	b := bedOn(t, cluster, pool)
	b.Strategy.Scaler = &policy.Scaler{Command: &policy.ScalerCommands{
		SetSize:    host.Spec{Run: b.unless("set_size") + pool.SetSizeCommand()},
		RemoveNode: host.Spec{Run: b.unless("remove_node") + pool.RemoveNodeCommand()},
	}}
	if spares > 0 {
		b.Strategy.Scaler = &policy.Scaler{Standby: &policy.Standby{NodeSelector: pool.SpareSelector}}
	}
	return b
}

// bedOn has no scaler yet.
func bedOn(t *testing.T, cluster *lab.Cluster, pool *lab.Pool) *bed {
	t.Helper()
	b := &bed{chain: newChain(t, cluster, pool.Selector), pool: pool, faults: t.TempDir()}
	b.Strategy.MaxSurge = "1"
	b.Strategy.NodeAccess = &policy.Access{Local: &struct{}{}}
	b.Strategy.Commands.Reboot = &host.Spec{Run: cluster.RebootCommand()}
	return b.version1()
}

func (b *bed) version1() *bed { return b.version("1", lab.DefaultKernel) }
func (b *bed) version2() *bed { return b.version("2", newKernel) }

// version sets the chart's image and the kernel that it needs. The script
// fails after its change while the node's name is a fault.
func (b *bed) version(tag, kernel string) *bed {
	b.Release.Tag = tag
	b.Strategy.Requirements = map[string]nodeconfig.Requirement{"upf": {Scripts: map[string]nodeconfig.Script{"kernel": {
		Run:    fmt.Sprintf("echo %s >%s; %s true", kernel, b.cluster.ShellPath(lab.FileNextKernel), b.unless("$UPGRADE_NODE")),
		Check:  fmt.Sprintf("grep -qxF %s %s", kernel, b.cluster.ShellPath(lab.FileKernel)),
		Reboot: true,
	}}}}
	return b
}

// unless starts a script that fails for as long as a fault is set.
func (b *bed) unless(fault string) string {
	return fmt.Sprintf(`if [ -e %s/"%s" ]; then echo "out of order" >&2; exit 3; fi; `, shellescape.Quote(b.faults), fault)
}

func (b *bed) breaking(fault string) func() {
	return func() { require.NoError(b.t, os.WriteFile(filepath.Join(b.faults, fault), nil, 0o600)) }
}

func (b *bed) mending(fault string) func() {
	return func() { require.NoError(b.t, os.Remove(filepath.Join(b.faults, fault))) }
}

func (b *bed) name(suffix string) string { return b.pool.Name + "-" + suffix }

// reboots checks how often each node has rebooted, in the order of their making.
func (b *bed) reboots(want ...int) func() {
	return func() {
		var found []int
		for _, node := range b.pool.Nodes() {
			found = append(found, node.Boots()-1)
		}
		assert.Equal(b.t, want, found, "the reboots of each node")
	}
}

// running checks the kernel of every node in service.
func (b *bed) running(kernel string) func() {
	return func() {
		for _, node := range b.nodes() {
			if !node.Spec.Unschedulable {
				assert.Equal(b.t, kernel, node.Status.NodeInfo.KernelVersion, node.Name)
			}
		}
	}
}
