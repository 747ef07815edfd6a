set -euf
export LC_ALL=C PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin DEBIAN_FRONTEND=noninteractive NEEDRESTART_SUSPEND=1
umask 022

# Exit status 3 means that trying again would not help.
refuse() {
	printf '%s\n' "$*" >&2
	exit 3
}

require() { for tool; do command -v "$tool" >/dev/null || refuse "$KIND needs $tool, which is not installed"; done; }

is_among() {
	sought_word=$1
	shift
	for other_word; do [ "$other_word" != "$sought_word" ] || return 0; done
	return 1
}

find_family() {
	system=$(. /etc/os-release && echo "${ID:-} ${ID_LIKE:-}") || system=unknown
	case " $system " in
	*" debian "* | *" ubuntu "*) family=debian ;;
	*" rhel "* | *" fedora "* | *" centos "*) family=rhel ;;
	*) family=other ;;
	esac
	[ ! -e /run/ostree-booted ] || family=other
}

require_family() {
	[ "$family" != other ] ||
		refuse "$KIND works on the Debian family with apt, and the RHEL family with dnf. This system is \"${system% }\": use scripts instead"
}
