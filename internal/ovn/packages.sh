# The default commands, for hosts with systemd and apt or dnf. Each function
# that has a command's name gets the role, "central" or "chassis", as $1.
set -eu
export LC_ALL=C DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

if command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; then
	manager=apt
elif command -v dnf >/dev/null; then
	manager=dnf
else
	fail "the default commands need apt or dnf: set commands for this kind of host"
fi

shims=/var/lib/terraform-provider-upgrade/ovn-shims

daemon_of() { if [ "$1" = central ]; then echo ovn-northd; else echo ovn-controller; fi; }

# Prints the first version on standard input that is wanted.
first_wanted() {
	awk 'function bare(v) { sub(/^[0-9]+:/, "", v); return tolower(v) }
		BEGIN { exact = bare(ENVIRON["UPGRADE_PACKAGE_VERSION"]); release = ENVIRON["UPGRADE_TARGET_VERSION"] }
		{ v = bare($1) }
		!found && (exact != "" ? v == exact : index(v, release "-") == 1 || index(v, release "+") == 1) { print $1; found = 1 }'
}

# Sets $package to the one that holds the role's daemon, and $installed to its version.
apt_find() {
	if [ "$1" = central ]; then package=ovn-central; else package=ovn-host; fi
	installed=$(dpkg-query --show --showformat='${Version}' "$package" 2>/dev/null) && [ -n "$installed" ] ||
		fail "$package is not installed: for OVN in containers or built from source, set commands"
}

# Sets $wanted to each of OVN's installed packages at the wanted version. They
# depend on each other's exact version, so they move together.
apt_choose() {
	apt_find "$1"
	offered=$(apt-cache madison "$package" | awk -F ' *[|] *' '$3 ~ /Packages$/ { print $2 }')
	chosen=$(printf '%s\n' "$installed" "$offered" | first_wanted)
	[ -n "$chosen" ] || fail "apt offers no $package ${UPGRADE_PACKAGE_VERSION:-$UPGRADE_TARGET_VERSION}, only:" $offered
	wanted=$(dpkg-query --show --showformat='${db:Status-Status} ${source:Package} ${Package}\n' 'ovn-*' |
		awk -v version="$chosen" '$1 != "not-installed" && $1 != "config-files" && $2 == "ovn" { print $3 "=" version }')
}

apt_get() {
	apt-get install --yes --quiet --no-install-recommends --no-remove -o DPkg::Lock::Timeout=300 \
		-o Dpkg::Options::=--force-confold -o Dpkg::Use-Pty=0 "$@" $wanted
}

apt_spares_switch() {
	changes=$(apt_get --simulate) || fail "$changes"
	case $changes in
	*"Inst openvswitch-switch"*) fail "this OVN needs a newer openvswitch-switch, whose upgrade restarts ovs-vswitchd: upgrade Open vSwitch first" ;;
	esac
}

apt_prepare() {
	# One broken source must not stop an upgrade that another can serve.
	apt-get update --quiet --quiet || true
	apt_choose "$1"
	[ -n "$(dpkg --audit)" ] || { apt_spares_switch && apt_get --download-only; }
}

# The packages' scripts would stop and restart OVN in their own order. For this
# one run of dpkg, they find commands that leave OVN and Open vSwitch alone.
apt_install() {
	mkdir -p "$shims"
	printf '#!/bin/sh\n' >"$shims/ovn-appctl"
	cat >"$shims/deb-systemd-invoke" <<-'EOF'
		#!/bin/sh
		for word; do case $word in ovn-* | ovs-* | ovsdb-server* | openvswitch-*) exit 0 ;; esac; done
		PATH=${PATH#*:} exec "${0##*/}" "$@"
	EOF
	cp "$shims/deb-systemd-invoke" "$shims/invoke-rc.d"
	chmod 755 "$shims"/*
	"$shims/ovn-appctl" || fail "programs in $shims cannot be run"
	shimmed=$shims:/usr/sbin:/usr/bin:/sbin:/bin

	# An earlier run may have been cut short. What this cannot mend, apt may.
	[ -z "$(dpkg --audit; ls /var/lib/dpkg/updates)" ] || PATH=$shimmed dpkg --force-confold --configure --pending || true
	[ -n "$(apt_find "$1" && apt-cache madison "$package" | awk -F ' *[|] *' '{ print $2 }' | first_wanted)" ] ||
		apt-get update --quiet --quiet || true
	apt_choose "$1"
	apt_spares_switch
	apt_get -o "DPkg::Path=$shimmed"
}

dnf_find() {
	program=$(command -v "$(daemon_of "$1")") && package=$(rpm --query --file --queryformat '%{NAME}' "$program") ||
		fail "no package holds $(daemon_of "$1"): for OVN in containers or built from source, set commands"
	installed=$(rpm --query --queryformat '%{VERSION}-%{RELEASE}' "$package")
}

# Sets $wanted as apt_choose does, or to nothing when it is installed. ovn-ctl
# is in a package of its own, which nothing else would bring along.
dnf_choose() {
	dnf_find "$1"
	wanted=
	[ -z "$(echo "$installed" | first_wanted)" ] || return 0
	offered=$(dnf --quiet repoquery --upgrades --queryformat '%{version}-%{release}\n' "$package" | sort -rV)
	chosen=$(printf '%s\n' "$offered" | first_wanted)
	[ -n "$chosen" ] || fail "dnf offers no upgrade of $package to ${UPGRADE_PACKAGE_VERSION:-$UPGRADE_TARGET_VERSION}, only:" $offered \
		"(where each series has packages of its own name, set commands.$1.prepare and commands.$1.install)"
	source=$(rpm --query --queryformat '%{SOURCERPM}' "$package")
	# The scripts of the controller's package stop it, so that one waits for the host's turn as a chassis.
	later=
	if [ "$1" = central ] && controller=$(command -v ovn-controller); then
		later=$(rpm --query --file --queryformat '%{NAME}' "$controller") && [ "$later" != "$package" ] || later=
	fi
	wanted=$(rpm --query --all --queryformat '%{SOURCERPM} %{NAME}\n' 'ovn*' |
		awk -v source="$source" -v later="$later" -v version="$chosen" '$1 == source && $2 != later { print $2 "-" version }')
}

# With SYSTEMD_OFFLINE, the packages' scripts restart nothing. They do stop
# ovn-controller, with its flows kept.
dnf_get() { [ -z "$wanted" ] || SYSTEMD_OFFLINE=1 dnf upgrade --assumeyes --exclude='openvswitch*' "$@" $wanted; }
dnf_prepare() { dnf_choose "$1" && dnf_get --downloadonly; }
dnf_install() { dnf_choose "$1" && dnf_get; }

# unit_line UNIT SETTING prints the setting's last line that runs ovn-ctl.
unit_line() { systemctl cat "$1" | sed -e ':a' -e '/\\$/{N;s/\\\n/ /;ba' -e '}' | grep "^$2=.*ovn-ctl " | tail -n 1; }

# Prints the units that run the databases.
database_units() {
	for units in "ovn-ovsdb-server-nb ovn-ovsdb-server-sb" "ovn-db@nb ovn-db@sb"; do
		! systemctl is-active --quiet $units || { echo "$units" && return; }
	done
	case $(unit_line ovn-northd ExecStart) in
	*--ovn-manage-ovsdb=no*) echo ovn-ovsdb-server-nb ovn-ovsdb-server-sb ;;
	*) echo ovn-northd ;;
	esac
}

drop_in() { echo "/etc/systemd/system/$1.service.d/terraform-provider-upgrade.conf"; }

# add_option UNIT SETTING OPTION gives ovn-ctl an option in a unit's ExecStart or ExecStop.
add_option() {
	remove_option "$1"
	line=$(unit_line "$1" "$2")
	[ -n "$line" ] || fail "$2 of $1 does not run ovn-ctl: set commands.central"
	file=$(drop_in "$1")
	mkdir -p "${file%/*}"
	printf '[Service]\n%s=\n%s\n' "$2" "$line" | sed "s/ovn-ctl /&$3 /" >"$file"
	systemctl daemon-reload
}

remove_option() {
	file=$(drop_in "$1")
	[ -e "$file" ] || return 0
	rm "$file"
	rmdir "${file%/*}" 2>/dev/null || true
	systemctl daemon-reload
}

# restart_part ACTION restarts some of what ovn-northd's unit runs, where that is the databases too. As the unit's
# reload, ovn-ctl has the unit's environment, and what it starts is in the unit's control group.
restart_part() {
	systemctl is-active --quiet ovn-northd || { systemctl restart ovn-northd && return; }
	line=$(unit_line ovn-northd ExecStart)
	[ -n "$line" ] || fail "ExecStart of ovn-northd does not run ovn-ctl: set commands.central"
	reload=/run/systemd/system/ovn-northd.service.d/terraform-provider-upgrade-reload.conf
	mkdir -p "${reload%/*}"
	trap 'rm -f "$reload"; systemctl daemon-reload' EXIT
	printf '[Service]\nExecReload=\n%s\n' "$line" | sed "s/^ExecStart=/ExecReload=/; s/start_northd/$1/" >"$reload"
	systemctl daemon-reload
	systemctl reload ovn-northd
}

# Restarts the other daemons whose programs the install has replaced. Asked to exit, ovn-controller-vtep would remove its bindings.
restart_companions() {
	for daemon in ovn-ic ovn-controller-vtep; do
		for pid in $(pidof "$daemon"); do
			case $(readlink "/proc/$pid/exe") in
			*" (deleted)")
				systemctl is-active --quiet "$daemon" || continue
				[ "$daemon" = ovn-ic ] || systemctl kill --signal=KILL "$daemon"
				systemctl restart "$daemon"
				break
				;;
			esac
		done
	done
}

# A raft member converts the cluster's schema when it starts, which crashes
# members that are older. This forbids it, across reboots, until restart_northd.
forbid_conversion() {
	[ "$UPGRADE_CLUSTERED" = true ] && can_forbid_conversion || return 0
	for unit in $(database_units); do
		add_option "$unit" ExecStart --db-cluster-schema-upgrade=no
	done
}

can_forbid_conversion() { grep -qi 'db.cluster.schema.upgrade' /usr/share/ovn/scripts/ovn-ctl; }

prepare() { "${manager}_prepare" "$1"; }

install() {
	# An install that fails may have unpacked the new schemas.
	trap 'rm -rf "$shims"; systemctl daemon-reload; forbid_conversion' EXIT
	"${manager}_install" "$1"
}

restart_databases() {
	if [ "$UPGRADE_CLUSTERED" = true ] && ! can_forbid_conversion; then
		for db in nb sb; do
			[ "$(ovsdb-client --timeout=30 needs-conversion "unix:/var/run/ovn/ovn${db}_db.sock" "/usr/share/ovn/ovn-$db.ovsschema")" = no ] ||
				fail "this ovn-ctl would convert the cluster's schema while other members are old: set commands.central.restart_databases"
		done
	fi
	forbid_conversion
	units=$(database_units)
	if [ "$units" = ovn-northd ]; then restart_part restart_ovsdb; else systemctl restart $units; fi
}

restart_northd() {
	for unit in $(database_units); do
		remove_option "$unit"
	done
	if [ "$(database_units)" = ovn-northd ]; then
		restart_part "restart_northd --ovn-manage-ovsdb=no"
	else
		# Debian's unit would also stop the databases, and would not start them again.
		if [ "$manager" = apt ]; then
			trap 'remove_option ovn-northd' EXIT
			add_option ovn-northd ExecStop --ovn-manage-ovsdb=no
		fi
		systemctl restart ovn-northd
	fi
	restart_companions
}

restart() {
	systemctl restart ovn-controller
	restart_companions
}

running_package() {
	"${manager}_find" "$1"
	for pid in $(pidof "$(daemon_of "$1")"); do
		case $(readlink "/proc/$pid/exe") in
		*" (deleted)") installed="a build that $installed has replaced" ;;
		esac
	done
	echo "$installed"
}
