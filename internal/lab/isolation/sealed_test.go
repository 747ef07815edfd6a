// Package isolation_test checks that labs keep their ports, and send nothing off the machine.
package isolation_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/vishvananda/netlink"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

const sealedVariable = "UPGRADE_TEST_SEALED"

// sealed runs the body of a top-level test in a new process, with mounts of its own and a network
// that has only loopback. The body is root there, whoever runs the test.
func sealed(t *testing.T, body func(t *testing.T)) {
	t.Helper()
	if os.Getenv(sealedVariable) == t.Name() {
		links, err := netlink.LinkList()
		require.NoError(t, err)
		for _, link := range links {
			require.Zero(t, link.Attrs().RawFlags&syscall.IFF_UP, "%s is up, so this network is not a new one", link.Attrs().Name)
		}
		require.NoError(t, netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: "lo"}}))
		body(t)
		return
	}
	// Nothing can be fetched from inside.
	for _, program := range []string{"kube-apiserver", "sshd"} {
		_, err := toolchain.Path(t.Context(), program)
		lab.Require(t, err)
	}
	unshare := func(command ...string) (string, error) {
		flags := []string{"--net", "--mount"}
		if os.Geteuid() != 0 {
			flags = append(flags, "--map-root-user")
		}
		cmd := exec.CommandContext(t.Context(), "unshare", append(flags, command...)...)
		// The process outside would take a skip for a pass.
		cmd.Env = append(cmd.Environ(), sealedVariable+"="+t.Name(), "CI=true")
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	if output, err := unshare("true"); err != nil {
		lab.Require(t, fmt.Errorf("making namespaces: %w: %s", err, output))
	}
	output, err := unshare(os.Args[0], "-test.v", "-test.timeout=15m", "-test.run=^"+regexp.QuoteMeta(t.Name())+"$")
	t.Log(output)
	require.NoError(t, err)
	require.Contains(t, output, "--- PASS: "+t.Name()+" ")
}
