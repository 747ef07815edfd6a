package nodeconfig

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// merge takes the entries of infra_requirements as JSON fields.
func merge(t *testing.T, fields string) (Config, error) {
	t.Helper()
	var requirements map[string]Requirement
	require.NoError(t, json.Unmarshal([]byte("{"+fields+"}"), &requirements))
	return Merge(requirements)
}

func merged(t *testing.T, fields string) Config {
	t.Helper()
	config, err := merge(t, fields)
	require.NoError(t, err)
	return config
}

const everyKind = `"upf": {
	"packages": ["linuxptp", "tuned"], "kernel": {"version": "6.1.0-40-rt-amd64", "packages": ["linux-image-6.1.0-40-rt-amd64"]},
	"kernel_args": ["hugepagesz=1G", "hugepages=16"], "kernel_modules": {"vfio_pci": {"parameters": {"enable_sriov": "1"}}},
	"sysctls": {"net.ipv4.tcp_rmem": "1 2 3"}, "sriov": {"ens1f0": {"vfs": 8, "driver": "vfio-pci"}}}`

// A release that changed one would inspect, and might roll, every pool.
func TestDigestsNeverChange(t *testing.T) {
	assert.Equal(t, []string{
		"packages:c0644ae3e7c831d5", "kernel:9c00dbf15f34375f", "kernel_args:ec7a2bddb83030bc",
		"kernel_modules:3089b0373e7f2dc4", "sysctls:e2c1bc351f030981", "sriov:96379653ea432f97",
	}, merged(t, everyKind).Digests())
}

func TestOnlyTheRevisionMakesANodeLookForUpdatesAgain(t *testing.T) {
	december := merged(t, `"os": {"system_updates": {"revision": "2026-12"}}`).Digests()
	assert.Equal(t, []string{"system_updates:5c138228c18c1176"}, december)
	assert.Subset(t, merged(t, everyKind+`, "patches": {"system_updates": {"revision": " 2026-12\r\n"}}`).Digests(), december)
	assert.NotEqual(t, december, merged(t, `"os": {"system_updates": {"revision": "2027-01"}}`).Digests())
}

func TestSysctlsOfTheKubeletAndKubeProxyAreWarnedOf(t *testing.T) {
	warnings := merged(t, `"upf": {"sysctls": {"kernel.panic": "0", "vm.overcommit_memory": "1", "vm.swappiness": "1",
		"net/netfilter/nf_conntrack_max": "1000000", "net.netfilter.nf_conntrack_tcp_timeout_established": "86400"}}`).Warnings()
	require.Len(t, warnings, 2)
	assert.Contains(t, warnings[0].Detail, "infra_requirements.upf.sysctls.kernel.panic cannot last: the kubelet sets it to 10")
	assert.Equal(t, "kube-proxy may reset net.netfilter.nf_conntrack_max", warnings[1].Summary)
}

func TestRequirementsAsPeopleTypeThemGiveTheSameChanges(t *testing.T) {
	typed := merged(t, `"renamed": {
		"packages": ["tuned ", "linuxptp", "tuned"], "kernel": {"version": "v6.1.0-40-rt-amd64\r\n", "packages": ["linux-image-6.1.0-40-rt-amd64"]},
		"kernel_args": ["hugepagesz=1G hugepages=16"], "kernel_modules": {"vfio-pci": {"parameters": {"enable-sriov": "true"}}},
		"sysctls": {"net/ipv4/tcp_rmem": "1\t2  3"}, "sriov": {"ens1f0": {"vfs": 8, "driver": "VFIO_PCI"}}}`)
	assert.Equal(t, merged(t, everyKind).Digests(), typed.Digests())
	assert.Equal(t, typed.Digests(), merged(t, everyKind+","+strings.Replace(everyKind, "upf", "du", 1)).Digests(), "functions that agree")
}

func TestKernelArgumentsKeepTheirMeaningWhenMerged(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"hugepagesz=1G hugepages=16 nosmt", "nosmt hugepagesz=2M hugepages=512", "hugepagesz=1G hugepages=16 nosmt hugepagesz=2M hugepages=512"},
		{"hugepagesz=1G hugepages=16", "hugepages=512", "hugepages=512 hugepagesz=1G hugepages=16"},
		{"hugepagesz=1G nosmt hugepages=16", "quiet", "hugepagesz=1G nosmt hugepages=16 quiet"},
		{"console=tty0", "console=ttyS0", "console=tty0 console=ttyS0"},
	} {
		config := merged(t, `"a": {"kernel_args": ["`+c.first+`"]}, "b": {"kernel_args": ["`+c.second+`"]}`)
		assert.Equal(t, strings.Fields(c.want), strings.Fields(config.Changes[0].entries))
	}
}

func TestConflictNamesBothFunctions(t *testing.T) {
	for _, c := range []struct{ attribute, form, one, other string }{
		{"kernel.version", `"kernel": {"version": "@"}`, "6.1.0-40-amd64", "6.1.0-40-rt-amd64"},
		{"kernel_args", `"kernel_args": ["hugepagesz=1G", "@"]`, "hugepages=8", "hugepages=16"},
		{"kernel_args", `"kernel_args": ["@"]`, "intel_iommu=on", "intel-iommu=off"},
		{"kernel_modules.vfio.parameters.unsafe", `"kernel_modules": {"vfio": {"parameters": {"unsafe": "@"}}}`, "2", "3"},
		{"sysctls.vm.swappiness", `"sysctls": {"vm.swappiness": "@"}`, "10", "60"},
		{"packages", `"packages": ["tuned=@"]`, "2.20", "2.21"},
		{"system_updates.revision", `"system_updates": {"revision": "@"}`, "2026-11", "2026-12"},
		{"sriov.ens1", `"sriov": {"ens1": {"vfs": @}}`, "4", "8"},
	} {
		_, err := merge(t, `"du": {`+strings.Replace(c.form, "@", c.one, 1)+`}, "upf": {`+strings.Replace(c.form, "@", c.other, 1)+`}`)
		for _, phrase := range []string{"Conflicting requirements", "infra_requirements.du." + c.attribute, "infra_requirements.upf." + c.attribute, c.one, c.other} {
			assert.ErrorContains(t, err, phrase)
		}
	}
}

func TestBadRequirementNamesItsAttribute(t *testing.T) {
	for fields, attribute := range map[string]string{
		`"packages": ["--allow-unauthenticated"]`:                   ".upf.packages",
		`"kernel": {"version": "latest"}`:                           ".upf.kernel.version",
		`"kernel_args": ["a=$(reboot)"]`:                            ".upf.kernel_args",
		`"kernel_args": ["a=` + strings.Repeat("x", 1024) + `"]`:    "",
		`"kernel_modules": {"vfio": {"parameters": {"a": "b\nc"}}}`: ".upf.kernel_modules.vfio.parameters.a",
		`"sysctls": {"../../etc/passwd": "1"}`:                      ".upf.sysctls.../../etc/passwd",
		`"system_updates": {"revision": " "}`:                       ".upf.system_updates.revision",
		`"system_updates": {"revision": "a\nb"}`:                    ".upf.system_updates.revision",
		`"sriov": {"ens1": {"vfs": -1}}`:                            ".upf.sriov.ens1.vfs",
		`"sriov": {"ens1": {"vfs": 1, "driver": "a b"}}`:            ".upf.sriov.ens1.driver",
	} {
		_, err := merge(t, `"upf": {`+fields+`}`)
		if failures := step.Failures(err, ""); assert.Len(t, failures, 1, "%.80s: %v", fields, err) {
			assert.Equal(t, "infra_requirements"+attribute, failures[0].Attribute)
		}
	}
}

func TestProofDoesNotOutweighTheKernelThatTheNodeShows(t *testing.T) {
	config, node := merged(t, everyKind), &corev1.Node{}
	node.Status.NodeInfo.KernelVersion = "6.1.0-41-amd64"
	unproven := config.Unproven(node, config.Digests())
	require.Len(t, unproven, 1)
	assert.Equal(t, Kernel, unproven[0].Kind)
	assert.Equal(t, []string{"kernel 6.1.0-41-amd64, want 6.1.0-40-rt-amd64"}, config.Shortfalls(node))

	node.Status.NodeInfo.KernelVersion = "6.1.0-40-rt-amd64"
	assert.Empty(t, config.Unproven(node, config.Digests()))
}
