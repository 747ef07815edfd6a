# Starts every script for a control-plane host.
set -eu
export LC_ALL=C PATH="$PATH:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/bin"
manifests=/etc/kubernetes/manifests

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

endpoint() { sed -n 's/^ *kubeadm.kubernetes.io\/kube-apiserver.advertise-address.endpoint: *//p' "$manifests/kube-apiserver.yaml" | tr -d "\"'\r"; }

# own SECONDS ARGUMENT... asks this host's own API server, whatever a load balancer does, and gives up on one that hangs.
own() {
	seconds=$1
	shift
	timeout "$seconds" kubectl --kubeconfig /etc/kubernetes/admin.conf --server "https://$(endpoint)" --namespace kube-system \
		--cache-dir /run/terraform-provider-upgrade.kubectl "$@"
}

# in_etcd SECONDS COMMAND... runs in the pod $ETCD_POD.
in_etcd() {
	seconds=$1
	shift
	own "$seconds" exec "$ETCD_POD" --container etcd -- "$@"
}

etcdctl() {
	seconds=$1
	shift
	in_etcd "$seconds" etcdctl --endpoints "$ETCD_URL" --cacert "$ETCD_PKI/ca.crt" \
		--cert "$ETCD_PKI/healthcheck-client.crt" --key "$ETCD_PKI/healthcheck-client.key" "$@"
}

require_kubeadm() {
	installed=$(kubeadm version --output short)
	case $installed in
	"v$UPGRADE_TARGET_VERSION" | "v$UPGRADE_TARGET_VERSION"[!0-9]*) ;;
	*) fail "kubeadm is $installed, and not $UPGRADE_TARGET_VERSION" ;;
	esac
}

kubeadm_upgrade() {
	require_kubeadm
	log=$(mktemp)
	trap 'tail -n 12 "$log"; rm -f "$log"' EXIT
	tries=1
	until kubeadm upgrade "$@" >"$log" 2>&1; do
		# kubeadm gives a Job 15 s before it changes anything, which a busy cluster may miss.
		grep -q 'ERROR CreateJob' "$log" && [ "$tries" -lt 3 ] || exit 1
		tries=$((tries + 1))
	done
}
