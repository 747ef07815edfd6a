# Prints the end of the log of $COMPONENT, or else of the one whose manifest was written last, if that was after the time $SINCE.
cd "$manifests"
if [ -z "${COMPONENT:-}" ]; then
	COMPONENT=$(ls -t kube-apiserver.yaml kube-controller-manager.yaml kube-scheduler.yaml etcd.yaml 2>/dev/null | head -n 1)
	[ "$(stat -c %Y "$COMPONENT")" -ge "$SINCE" ] || exit 0
	COMPONENT=${COMPONENT%.yaml}
fi
echo "The log of $COMPONENT ends:"
log=$(ls -t /var/log/pods/kube-system_"$COMPONENT"-*/"$COMPONENT"/*.log 2>/dev/null | head -n 1)
[ -z "$log" ] || tail -n 8 "$log" | cut -d ' ' -f 4- | cut -c -300
# A container that never started has no log.
journalctl --unit kubelet --since -2min --output cat --no-pager 2>/dev/null | grep "Error syncing pod.*kube-system/$COMPONENT-" | tail -n 1 |
	sed 's/.*err=/The kubelet says: /' | cut -c -300
