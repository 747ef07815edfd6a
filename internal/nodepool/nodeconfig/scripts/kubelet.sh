# $WANTED is "version" and a release. $PATCHES is kubeadm's directory of them. There is no record, and nothing to withdraw.
kubelet_version=${WANTED#version }
minor=${kubelet_version#1.} minor=${minor%.*}
kubeadm_flags=/var/lib/kubelet/kubeadm-flags.env
# A 1.35 kubelet refuses this flag, which had long done nothing. Only the kubeadm of 1.35 takes it out.
dead_flag=--pod-infra-container-image

kubelet_process() { echo "/proc/$(systemctl show --property MainPID --value kubelet)"; }
has_package() { is_installed "$1" || [ "$family" = debian -a -e "/var/lib/dpkg/info/$1.list" ]; }
# The control plane's own step has run kubeadm on its hosts, where another run would restart etcd.
is_kubeadm_worker() { [ -e "$kubeadm_flags" ] && [ ! -e /etc/kubernetes/manifests/kube-apiserver.yaml ]; }

packages() {
	echo kubelet
	! has_package kubectl || echo kubectl
	! is_kubeadm_worker || echo kubeadm
}

live() {
	running=$("$(kubelet_process)/exe" --version 2>/dev/null) || running=none
	case ${running#Kubernetes v} in
	"$kubelet_version" | "$kubelet_version"[!0-9]*) ;;
	*) echo "wanted kubelet $kubelet_version to run, found ${running#Kubernetes v}" ;;
	esac
}

admit() {
	require systemctl
	[ -n "$(live)" ] || return 0
	require_installer
	has_package kubelet || refuse "the kubelet is not from a package named kubelet: use scripts instead, or replace the node"
	[ -z "$PATCHES" ] || [ -d "$PATCHES" ] || ! is_kubeadm_worker || refuse "the node has no directory $PATCHES, which kubelet.patches names"
	[ "$minor" -ge 35 ] || return 0
	settings=$(systemctl cat kubelet; cat /etc/default/kubelet /etc/sysconfig/kubelet 2>/dev/null || true)
	! printf '%s\n' "$settings" | grep -v '^[[:space:]]*#' | grep -q -e "$dead_flag" ||
		refuse "a kubelet of 1.35 or later does not start with $dead_flag: take it out of the kubelet's unit or environment file"
	[ "$(stat -f -c %T /sys/fs/cgroup 2>/dev/null)" = cgroup2fs ] || allows_cgroup_v1 ||
		refuse "a kubelet of 1.35 or later does not start on cgroup v1: boot with cgroup v2 first, or set failCgroupV1 to false in its configuration"
}

# kubeadm replaces a worker's configuration with the cluster's, so the setting must be there.
allows_cgroup_v1() {
	{
		printf '%s\n' "$settings"
		if is_kubeadm_worker; then
			kubectl --kubeconfig /etc/kubernetes/kubelet.conf --request-timeout 30s --namespace kube-system get configmap kubelet-config --output 'jsonpath={.data.kubelet}' ||
				cat /var/lib/kubelet/config.yaml
		else
			cat /var/lib/kubelet/config.yaml
		fi
	} 2>/dev/null | grep -Eq '^failCgroupV1: *false|--fail-cgroupv1=false'
}

check() { answer 5 "$(live)"; }
download() { [ -z "$(live)" ] || fetch_kubernetes "$kubelet_version" $(packages); }

minor_of() { "$@" 2>/dev/null | sed -n 's/.*v1\.\([0-9]*\)\..*/\1/p'; }

# An older kubeadm cannot undo what a newer one did, so the files that it replaced are kept for the way back.
configure_worker() {
	kept=/var/lib/$name.kubelet-1.
	if [ "$(minor_of kubeadm version --output short)" -gt "$minor" ] 2>/dev/null; then
		[ ! -d "$kept$minor" ] || cp -p "$kept$minor/config.yaml" "$kept$minor/kubeadm-flags.env" /var/lib/kubelet/
		rm -rf "$kept$minor"
		return
	fi
	kept=$kept$(minor_of kubelet --version)
	if [ ! -d "$kept" ] && [ "${kept##*.}" != "$minor" ]; then
		mkdir -p "$kept.new"
		cp -p /var/lib/kubelet/config.yaml "$kubeadm_flags" "$kept.new/"
		mv "$kept.new" "$kept"
	fi
	install_kubernetes "$kubelet_version" kubeadm
	# This check of the kernel reads files that many systems lack, and the node is running already.
	kubeadm upgrade node --ignore-preflight-errors SystemVerification ${PATCHES:+--patches "$PATCHES"}
}

settle() {
	! is_kubeadm_worker || configure_worker
	[ "$minor" -lt 35 ] || [ ! -e "$kubeadm_flags" ] || sed -E -i "s/ ?$dead_flag=[^ \"]*//" "$kubeadm_flags"
	install_kubernetes "$kubelet_version" $(packages)
	systemctl daemon-reload
	systemctl restart kubelet
}
