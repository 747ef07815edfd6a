set -eu
data=$(sed -n 's/^ *- --data-dir=//p' "$BACKUP/manifests/etcd.yaml")
test -d "$BACKUP/restored/member"
mv "$data/member" "$data/before-restore-$(date +%s)"
mv "$BACKUP/restored/member" "$data/member"
cp -p "$BACKUP"/kubelet/* /var/lib/kubelet/
cp -p "$BACKUP"/manifests/*.yaml /etc/kubernetes/manifests/
systemctl restart kubelet
