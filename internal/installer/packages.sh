# Packages, as NAME or NAME=VERSION for apt, and as dnf names them.
is_installed() {
	if [ "$family" = rhel ]; then
		rpm --query "$1" >/dev/null 2>&1
	else
		found=$(dpkg-query --show --showformat='${db:Status-Status} ${Version}' "${1%%=*}" 2>/dev/null) || return 1
		version=${found#installed }
		[ "$version" != "$found" ] && case $1 in *=*) [ "${1#*=}" = "$version" ] || [ "${1#*=}" = "${version#*:}" ] ;; esac
	fi
}

absent() { for package; do is_installed "$package" || echo "$package"; done; }

# patiently COMMAND... waits up to 5 minutes for another apt or dpkg. apt itself can wait only for the lock of dpkg, and dnf always waits.
patiently() (
	log=$(mktemp)
	trap 'cat "$log"; rm -f "$log"' EXIT
	deadline=$(($(date +%s) + 300))
	until "$@" >"$log" 2>&1; do
		grep -Eq 'Could not get lock|locked by another process' "$log" && [ "$(date +%s)" -lt "$deadline" ] || exit 1
		sleep 2
	done
)

apt_get() { patiently apt-get --yes --quiet --no-install-recommends --no-remove -o Dpkg::Options::=--force-confold "$@"; }
apt_install() { apt_get install --allow-downgrades "$@"; }

# An earlier run may have been cut short, and apt does nothing until that is mended.
is_dpkg_interrupted() { [ -n "$(ls /var/lib/dpkg/updates)" ]; }
resume_dpkg() { patiently dpkg --force-confold --configure --pending || true; }

fetch() {
	set -- $(absent "$@")
	[ $# != 0 ] || return 0
	if [ "$family" = rhel ]; then
		dnf install --assumeyes --downloadonly "$@"
	else
		# One broken source must not stop what another can serve.
		patiently apt-get update --quiet --quiet || true
		is_dpkg_interrupted || apt_install --download-only "$@"
	fi
}

install_packages() {
	set -- $(absent "$@")
	[ $# != 0 ] || return 0
	if [ "$family" = rhel ]; then
		# dnf would delete what was downloaded for the other kinds.
		dnf install --assumeyes --setopt=keepcache=1 "$@"
	else
		resume_dpkg
		apt_install "$@"
	fi
}

require_installer() {
	require_family
	if [ "$family" = rhel ]; then require dnf rpm; else require apt-get dpkg-query; fi
}
