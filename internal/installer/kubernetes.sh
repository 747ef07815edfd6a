# Kubernetes has a package repository for each minor, which every mirror names in the same way.
minor_in_source='(core(:|%3[Aa])?/stable(:|%3[Aa])?/v)1\.[0-9]+'
# An install lifts the holds of apt, so they are noted here until they are back.
lifted_holds=/var/lib/terraform-provider-upgrade.holds

package_sources() {
	if [ "$family" = rhel ]; then
		find -L "$1/yum.repos.d" -maxdepth 1 -type f -name '*.repo'
	else
		find -L "$1/apt/sources.list" "$1/apt/sources.list.d" -maxdepth 1 -type f \( -name '*.list' -o -name '*.sources' \)
	fi 2>/dev/null || true
}

# move_sources ETC VERSION points the sources below a directory at the minor of a version, unless one is there already.
move_sources() {
	named=$(for file in $(package_sources "$1"); do grep -v '^[[:space:]]*#' "$file"; done | grep -Eo "$minor_in_source" | sed 's/.*v//')
	! is_among "${2%.*}" $named || return 0
	for file in $(package_sources "$1"); do
		! grep -Eq "$minor_in_source" "$file" || sed -E -i --follow-symlinks "/^[[:space:]]*#/! s@$minor_in_source@\\1${2%.*}@g" "$file"
	done
}

# lacking_release VERSION NAME... prints the packages that are not at that version, as the installer takes them.
lacking_release() {
	release=$1
	shift
	for package; do
		if [ "$family" = rhel ]; then
			is_installed "$package-$release" || echo "$package-$release"
		else
			case $(dpkg-query --show --showformat='${db:Status-Status} ${Version}' "$package" 2>/dev/null) in
			"installed $release-"*) ;;
			*) echo "$package=$release-*" ;;
			esac
		fi
	done
}

# dnf 4 and dnf 5 each have their own word for every repository.
dnf_install_held() { dnf install --assumeyes --setopt=keepcache=1 --setopt='disable_excludes=all,*' --disableplugin=versionlock "$@"; }

# fetch_kubernetes VERSION NAME... downloads packages through a copy of the sources, and changes nothing else.
fetch_kubernetes() (
	lacking=$(lacking_release "$@")
	[ -n "$lacking" ] || exit 0
	copy=$(mktemp -d)
	trap 'rm -rf "$copy"' EXIT
	mkdir -p "$copy/yum.repos.d" "$copy/apt/sources.list.d" "$copy/lists/partial"
	for file in $(package_sources /etc); do install -m 600 "$file" "$copy/${file#/etc/}"; done
	move_sources "$copy" "$1"
	if [ "$family" = rhel ]; then
		dnf_install_held --downloadonly --setopt="reposdir=$copy/yum.repos.d" $lacking
		exit
	fi
	chmod 755 "$copy"
	set -- -o "Dir::Etc::sourcelist=$copy/apt/sources.list" -o "Dir::Etc::sourceparts=$copy/apt/sources.list.d" \
		-o "Dir::State::lists=$copy/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
	# One broken source must not stop what another can serve.
	patiently apt-get "$@" update --quiet --quiet || true
	is_dpkg_interrupted || apt_install "$@" --download-only --allow-change-held-packages $lacking
)

restore_holds() {
	[ ! -s "$lifted_holds" ] || patiently apt-mark hold $(cat "$lifted_holds")
	rm -f "$lifted_holds"
}

# install_kubernetes VERSION NAME... moves the sources to that minor, and installs the packages. What was held stays held.
install_kubernetes() {
	lacking=$(lacking_release "$@")
	[ -z "$lacking" ] || move_sources /etc "$1"
	if [ "$family" = rhel ]; then
		[ -z "$lacking" ] || dnf_install_held $lacking
		return
	fi
	installed=0
	if [ -n "$lacking" ]; then
		resume_dpkg
		patiently apt-get update --quiet --quiet || true
		apt-mark showhold >>"$lifted_holds"
		sync "$lifted_holds"
		apt_install --allow-change-held-packages $lacking || installed=$?
	fi
	restore_holds
	return "$installed"
}
