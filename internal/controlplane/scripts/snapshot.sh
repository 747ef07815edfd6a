# Saves etcd as $BACKUP/snapshot.db, which holds every Secret. etcd's pod can write only in its own directory.
umask 077
inside=$ETCD_DIR/terraform-provider-upgrade.snapshot
saved=$ETCD_HOST_DIR/terraform-provider-upgrade.snapshot
trap 'rm -f "$saved" "$saved.part" "$BACKUP/snapshot.db.part"; rmdir "$BACKUP" 2>/dev/null || true' EXIT
rm -f "$saved" "$saved.part"
mkdir -p "$BACKUP"
[ ! -e "$BACKUP/snapshot.db" ] || fail "$BACKUP/snapshot.db is there already"

# A disk that fills would stop etcd, so there must be room for both copies and to spare.
size=$(($(wc -c <"$ETCD_HOST_DIR/member/snap/db") / 1024))
needed=$((2 * size + 262144))
for dir in "$ETCD_HOST_DIR" "$BACKUP"; do
	free=$(df -Pk "$dir" | awk 'NR == 2 { print $4 }')
	[ "$free" -ge "$needed" ] || fail "$dir has $((free / 1024)) MiB free, and a snapshot of $((size / 1024)) MiB needs $((needed / 1024))"
done

etcdctl 900 snapshot save "$inside" >&2
# Kubernetes' images have etcdutl only from 3.6, whose etcdctl cannot do this.
in_etcd 900 etcdutl snapshot status "$inside" 2>/dev/null || etcdctl 900 snapshot status "$inside"

cp "$saved" "$BACKUP/snapshot.db.part"
chmod 600 "$BACKUP/snapshot.db.part"
sync "$BACKUP/snapshot.db.part"
# A snapshot ends with the SHA-256 of the rest.
[ "$(head -c -32 "$BACKUP/snapshot.db.part" | sha256sum | cut -c -64)" = "$(tail -c 32 "$BACKUP/snapshot.db.part" | od -An -v -tx1 | tr -d ' \n')" ] ||
	fail "the copy of the snapshot does not match its checksum"
mv "$BACKUP/snapshot.db.part" "$BACKUP/snapshot.db"
sync "$BACKUP"
