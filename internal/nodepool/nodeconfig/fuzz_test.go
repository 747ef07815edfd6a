package nodeconfig

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

func FuzzRequirement(f *testing.F) {
	for _, text := range []string{"linuxptp=3.1.1-4", " v6.1.0-40-rt\r\n", "hugepagesz=1G hugepages=4", "net/ipv4/conf/eth0.1/rp_filter", "eth0", "16Gi", "a'b", "$(a)", "a\nb", "a;b", ""} {
		for field := range uint8(9) {
			f.Add(text, field)
		}
	}
	f.Fuzz(func(t *testing.T, text string, field uint8) {
		requirements := []Requirement{
			{Packages: []string{text}},
			{Kernel: &KernelSpec{Version: text}},
			{KernelArgs: []string{text}},
			{Modules: map[string]Module{text: {}}},
			{Modules: map[string]Module{"vfio": {Parameters: map[string]string{"ids": text}}}},
			{Sysctls: map[string]string{text: "1"}},
			{Sysctls: map[string]string{"vm.swappiness": text}},
			{SRIOV: map[string]Device{text: {VFs: 1}}},
			{Updates: &SystemUpdates{Revision: text}},
		}
		requirement := requirements[int(field)%len(requirements)]
		alone, err := Merge(map[string]Requirement{"a": requirement})
		if err != nil {
			assert.True(t, step.IsFailure(err), err)
			return
		}
		assert.NotRegexp(t, "[\"'`$;&<>()\\\\]", text, "a shell would read it as syntax")

		shared, err := Merge(map[string]Requirement{"a": requirement, "b": requirement.Clean()})
		require.NoError(t, err, "a requirement does not conflict with itself")
		assert.Equal(t, alone, shared)
	})
}
