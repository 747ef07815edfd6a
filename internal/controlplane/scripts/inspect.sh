# Prints a fact on each line, and then the control plane's pods if its API server is ready.
[ "$(id -u)" = 0 ] || fail "the login is not root's: set ssh.sudo"
[ -e "$manifests/kube-apiserver.yaml" ] || fail "it has no $manifests/kube-apiserver.yaml, so it is no control-plane host of kubeadm's"
command -v kubectl >/dev/null || fail "kubectl is not installed"

echo "endpoint $(endpoint)"
for component in kube-apiserver kube-controller-manager kube-scheduler etcd; do
	[ -e "$manifests/$component.yaml" ] || continue
	images=$(sed -n 's/^[ -]*image: *//p' "$manifests/$component.yaml" | tr -d "\"'\r")
	# A patch may have added a container before the component's own.
	echo "$component $({ printf '%s\n' "$images" | grep "/${component}[:@]" || printf '%s\n' "$images"; } | head -n 1)"
done

ask() {
	answer=$(own 10 "$@" 2>&1) && return
	echo "fault $(printf '%s\n' "${answer:-it does not answer}" | tail -n 1 | cut -c -300)"
	exit 0
}
ask get --raw /readyz
ask get --raw /version
echo "version $(printf '%s' "$answer" | tr -d '\n')"
ask get --raw /api/v1/namespaces/kube-system
echo "namespace $(printf '%s\n' "$answer" | grep '^{')"
ask get --raw '/api/v1/namespaces/kube-system/pods?labelSelector=tier%3Dcontrol-plane'
echo "pods $(printf '%s\n' "$answer" | grep '^{')"
