# Runs kubeadm with the options in "$@". Before "apply" has set the cluster's version, "node" would restart the old one, and succeed.
is_set() {
	kubectl --kubeconfig /etc/kubernetes/admin.conf --request-timeout 20s --namespace kube-system get configmap kubeadm-config \
		--output 'jsonpath={.data.ClusterConfiguration}' | grep -Eq "^kubernetesVersion: \"?v?$UPGRADE_TARGET_VERSION(\$|[^0-9])"
}
if [ "$UPGRADE_FIRST_HOST" = false ] && is_set; then
	set -- node "$@"
else
	set -- apply "v$UPGRADE_TARGET_VERSION" --yes "$@"
fi

kubeadm_upgrade "$@"
