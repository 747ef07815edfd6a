# Keeps in $BACKUP what this host needs to run as it does now.
umask 077
mkdir -p "$BACKUP"
cp -a "$manifests" "$BACKUP/"
mkdir -p "$BACKUP/kubelet"
for file in /var/lib/kubelet/config.yaml /var/lib/kubelet/kubeadm-flags.env; do
	[ ! -e "$file" ] || cp -p "$file" "$BACKUP/kubelet/"
done
echo 1 >"$BACKUP/format"
sync -f "$BACKUP"
