set -eu
flag() { sed -n "s/^ *- --$1=//p" "$BACKUP/manifests/etcd.yaml"; }
restore() {
	ctr --namespace k8s.io run --rm --mount "type=bind,src=$BACKUP,dst=/backup,options=rbind:rw" \
		"$(sed -n 's/^ *image: //p' "$BACKUP/manifests/etcd.yaml")" "restore-$1" \
		"$1" snapshot restore /backup/snapshot.db --data-dir /backup/restored --bump-revision 1000000000 --mark-compacted \
		--name "$(flag name)" --initial-advertise-peer-urls "$(flag initial-advertise-peer-urls)" --initial-cluster "$MEMBERS"
}
# Kubernetes' image of etcd 3.5 has only etcdctl.
restore etcdutl || restore etcdctl
