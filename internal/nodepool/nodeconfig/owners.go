package nodeconfig

import (
	"fmt"
	"maps"
	"slices"

	"terraform.local/terraform-provider-upgrade/internal/step"
)

// kubeletSysctls are what the kubelet sets each time it starts. With protectKernelDefaults, another value stops it instead.
var kubeletSysctls = map[string]string{
	"vm.overcommit_memory": "1", "vm.panic_on_oom": "0", "kernel.panic": "10", "kernel.panic_on_oops": "1",
	"kernel.keys.root_maxkeys": "1000000", "kernel.keys.root_maxbytes": "25000000",
}

// proxySysctls are what kube-proxy sets by default each time it starts. The table's size depends on the node.
var proxySysctls = map[string]string{
	"net.netfilter.nf_conntrack_max": "", "net.nf_conntrack_max": "",
	"net.netfilter.nf_conntrack_tcp_timeout_established": "86400", "net.netfilter.nf_conntrack_tcp_timeout_close_wait": "3600",
}

// readAtKubeletStart are the sysctls whose change the kubelet sees only when it starts.
var readAtKubeletStart = []string{"vm.nr_hugepages", "vm.nr_hugepages_mempolicy"}

// contested lists the declared sysctls to which their owner gives another value.
func (d *declarations) contested(owned map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(owned)), func(key string) bool {
		declared, ok := d.claims[Sysctls][key]
		return !ok || declared.value == owned[key]
	})
}

// warnings are not errors, since a `nodepool` string that has such a key must stay readable.
func (d *declarations) warnings() (warnings []step.Warning) {
	for _, key := range d.contested(kubeletSysctls) {
		warnings = append(warnings, step.Warning{
			Summary: "The kubelet resets " + key,
			Detail: fmt.Sprintf("%s cannot last: the kubelet sets it to %s each time it starts. "+
				"The apply refuses a node that lacks the value, before its drain. Take it out.", d.claims[Sysctls][key].path, kubeletSysctls[key]),
		})
	}
	for _, key := range d.contested(proxySysctls) {
		warnings = append(warnings, step.Warning{
			Summary: "kube-proxy may reset " + key,
			Detail: d.claims[Sysctls][key].path + " lasts only if no kube-proxy runs, or its `conntrack` setting for the key is 0. " +
				"Otherwise a node that reboots fails its check and stays cordoned: set the value in kube-proxy's configuration instead.",
		})
	}
	return warnings
}
