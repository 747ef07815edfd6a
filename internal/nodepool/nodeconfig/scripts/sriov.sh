# Each entry is an interface, its number of virtual functions, and any driver for them.
# They change only at boot, since a device plugin looks for them only as it starts.
count_of() { cat "/sys/class/net/$1/device/sriov_numvfs" 2>/dev/null || echo "no such device"; }

admit() {
	require_drop_ins
	require systemctl ip
}

live() {
	each "$WANTED" device_lacks
	each "$withdrawn" device_keeps
}

device_lacks() {
	[ "$(count_of "$1")" = "$2" ] || { echo "wanted $2 virtual functions on $1, found $(count_of "$1")" && return; }
	[ -n "${3:-}" ] || return 0
	for i in $(seq 0 $(($2 - 1))); do
		found=$(readlink "/sys/class/net/$1/device/virtfn$i/driver") || found=none
		[ "$(echo "${found##*/}" | tr - _)" = "$(echo "$3" | tr - _)" ] ||
			{ echo "wanted the driver $3 on virtual function $i of $1, found ${found##*/}" && return; }
	done
}

device_keeps() {
	[ -z "${3:-}" ] || printf '%s\n' "$WANTED" | grep -q "^$1 .* $3\$" ||
		! grep -qsx "$3" "/sys/class/net/$1/device/virtfn0/driver_override" || echo "the virtual functions of $1 still have the withdrawn driver $3"
	is_wanted "$1" || [ ! -e "/sys/class/net/$1" ] || [ -z "$(recall "$1")" ] || [ "$(count_of "$1")" = "$(recall "$1")" ] ||
		echo "the virtual functions of $1 are withdrawn, and still there"
}

# A device that is absent may come with a kernel or a module that has yet to load.
check_capacity() {
	[ -e "/sys/class/net/$1" ] || return 0
	most=$(cat "/sys/class/net/$1/device/sriov_totalvfs" 2>/dev/null) || refuse "$1 does not support SR-IOV, or the firmware has it turned off"
	[ "$2" -le "$most" ] || refuse "$1 supports $most virtual functions, and $2 are wanted"
}
download() { each "$WANTED" check_capacity; }

# Another count can be written only after 0. A function that needs another driver is made with
# probing off, since its usual one cannot be unbound while that is still loading.
# The driver of Broadcom cards makes none while the link is down.
provide='provide() (
	set -e
	[ "$2" != 0 ] || set -- "$1" 0
	device=/sys/class/net/$1/device
	for _ in $(seq 60); do [ -e "$device" ] && break || sleep 1; done
	[ "$2" = 0 ] || ip link set dev "$1" up
	[ -z "${3:-}" ] || { modprobe "$3" && echo 0 >"$device/sriov_drivers_autoprobe"; }
	if [ "$(cat "$device/sriov_numvfs")" != "$2" ]; then
		echo 0 >"$device/sriov_numvfs"
		echo "$2" >"$device/sriov_numvfs"
	fi
	[ -n "${3:-}" ] || exit 0
	for function in "$device"/virtfn*; do echo "$3" >"$function/driver_override"; done
	echo 1 >"$device/sriov_drivers_autoprobe"
	for function in "$device"/virtfn*; do
		address=$(basename "$(readlink "$function")")
		[ ! -e "$function/driver" ] || echo "$address" >"$function/driver/unbind"
		echo "$address" >/sys/bus/pci/drivers_probe
	done
)'

note_before() { if [ -e "/sys/class/net/$1" ]; then remember "$1" "$(count_of "$1")"; else remember "$1" 0; fi; }

persist() {
	each "$WANTED" note_before
	unit=$name-sriov.service
	[ -n "$WANTED" ] || [ ! -e "/etc/systemd/system/$unit" ] || systemctl disable "$unit"
	replace "$ours/sriov.sh" "${WANTED:+$provide
$(printf '%s\n' "$WANTED" | sed 's/^/provide /')}"
	replace "/etc/systemd/system/$unit" "${WANTED:+[Unit]
Description=SR-IOV virtual functions
Before=kubelet.service
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=/bin/sh $ours/sriov.sh
[Install]
WantedBy=multi-user.target}"
	[ -z "$WANTED" ] || systemctl enable "$unit"
}
