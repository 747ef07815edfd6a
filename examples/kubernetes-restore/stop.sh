set -eu
mkdir -p /etc/kubernetes/manifests.stopped
for component in kube-apiserver kube-controller-manager kube-scheduler etcd; do
	file=/etc/kubernetes/manifests/$component.yaml
	[ ! -e "$file" ] || mv "$file" /etc/kubernetes/manifests.stopped/
done
while ss -Hltn '( sport = :2380 or sport = :6443 )' | grep -q .; do sleep 1; done
