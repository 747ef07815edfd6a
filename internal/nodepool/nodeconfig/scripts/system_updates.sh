# The entry is "revision NAME". $KERNEL is the release that is pinned, if one is, and $PACKAGES are those required.
#
# The first check of a revision takes a snapshot of the package indexes, and all that follows reads
# only that. So nothing that is published later counts. The record means that the revision is installed.
snapshot=/var/cache/$name/updates
# This lasts until the reboot that the updates called for.
awaiting_reboot=/run/$name.updated

admit() { require_installer; }

is_installed_revision() { [ -z "$WANTED" ] || [ "$(entries "$record")" = "$WANTED" ]; }

# kept prints the patterns of the packages that must not change.
kept() {
	echo kubelet kubeadm
	# These distributions carry their kubelet inside.
	for program in $(for tool in kubelet kubeadm rke2 k3s k0s; do command -v "$tool" || true; done); do
		if [ "$family" = rhel ]; then
			! owner=$(rpm --query --queryformat '%{NAME} ' --file "$program") || echo "$owner"
		else
			dpkg-query --search "$program" 2>/dev/null | sed -n '/^diversion /!s/:.*//p'
		fi
	done
	for package in $PACKAGES; do
		if [ "$family" = debian ]; then
			case $package in *=*) echo "${package%%=*}" ;; esac
		elif is_installed "$package"; then
			rpm --query --queryformat '%{NAME} %{NAME}.%{ARCH}\n' "$package" | awk -v given="$package" '$1 != given && $2 != given { print $1 }'
		fi
	done
	[ -n "$KERNEL" ] || return 0
	if [ "$family" = rhel ]; then echo 'kernel*'; else echo 'linux-image-* linux-modules-* linux-headers-*'; fi
}

# with_snapshot COMMAND... adds the options that point apt-get or dnf at the snapshot.
with_snapshot() {
	if [ "$family" = rhel ]; then
		"$@" --setopt=cachedir="$snapshot/dnf" --setopt=system_cachedir="$snapshot/dnf" --setopt=check_config_file_age=0 \
			--setopt=metadata_expire=-1 '--setopt=*.metadata_expire=-1' '--setopt=*.skip_if_unavailable=0'
	else
		"$@" -o Dir::State::lists="$snapshot/lists" -o Dir::Cache="$snapshot" -o Dir::Cache::archives="$snapshot/archives"
	fi
}

refresh() {
	if [ "$family" = rhel ]; then
		with_snapshot dnf makecache --assumeyes
		return
	fi
	mkdir -p "$snapshot/lists/partial" "$snapshot/archives/partial" || return
	with_snapshot apt-get update --quiet -o APT::Update::Error-Mode=any || return
	# apt links to the index of a local repository, where it copies any other.
	for index in $(find "$snapshot/lists" -type l); do
		cp -pL "$index" "$index.copy" && mv "$index.copy" "$index" || return
	done
}

running_image() { cksum "/boot/vmlinuz-$(uname -r)" 2>/dev/null || echo none; }

# Indexes of other sources would list no update at all.
sources() { { cat /etc/apt/sources.list /etc/apt/sources.list.d/* /etc/yum.repos.d/* 2>/dev/null || true; } | cksum; }

# The lock keeps out the check of a run that was interrupted.
look() (
	mkdir -p "${snapshot%/*}"
	exec 8<"${snapshot%/*}"
	flock 8
	[ "$(entries "$snapshot/revision")" != "$WANTED" ] || [ "$(entries "$snapshot/sources")" != "$(sources)" ] || exit 0
	rm -rf "$snapshot"
	# An apt that is too old for Error-Mode only warns.
	output=$(refresh 2>&1 8<&-) && ! printf '%s\n' "$output" | grep -q '^W: Failed to fetch' ||
		refuse "the package indexes cannot be refreshed: $(printf '%s\n' "$output" | tail -n 8)"
	replace "$snapshot/image" "$(running_image)"
	replace "$snapshot/sources" "$(sources)"
	replace "$snapshot/revision" "$WANTED"
)

upgrade() {
	if [ "$family" = rhel ]; then
		with_snapshot dnf upgrade --nobest --exclude="$(echo $(kept) | tr ' ' ,)" "$@"
		return
	fi
	# Of two pins for one package, apt takes the first.
	{
		printf 'Package: %s\nPin: version *\nPin-Priority: -1\n\n' "$(echo $(kept))"
		[ ! -e /etc/apt/preferences ] || cat /etc/apt/preferences
	} >"$snapshot/preferences"
	with_snapshot apt_get upgrade --with-new-pkgs --fix-broken -o Dir::Etc::preferences="$snapshot/preferences" "$@"
}

pending() {
	if [ "$family" = rhel ]; then
		plan=$(upgrade --assumeno 2>&1) && return
		case $plan in *"Operation aborted"*) echo "dnf has updates to install" && return ;; esac
	elif plan=$(upgrade --simulate 2>&1); then
		printf '%s\n' "$plan" | awk '$1 == "Inst" || $1 == "Conf" { found = 1 } END { if (found) print "apt has updates to install" }'
		return
	fi
	refuse "the updates cannot be worked out: $(printf '%s\n' "$plan" | tail -n 8)"
}

# Only the numbers of a release are compared: with its suffix, 427.el9 would sort above 427.13.1.el9.
numbers() { sed 's/[^0-9.-].*//; s/[.-]*$//'; }

reboot_reasons() {
	[ ! -e /run/reboot-required ] || echo "/run/reboot-required exists"
	if [ "$family" = rhel ]; then
		# Its exit status is the same when the plugin is missing.
		case $(dnf needs-restarting --reboothint --disablerepo='*' 2>&1) in *"Reboot is required"*) echo "dnf asks for a reboot" ;; esac
	fi
	[ -z "$KERNEL" ] || return 0
	newest=$({ uname -r && ls /boot 2>/dev/null | sed -n 's/^vmlinuz-//p'; } | numbers | sort -V | tail -n 1)
	[ "$newest" = "$(uname -r | numbers)" ] || echo "the kernel $newest is installed, and $(uname -r) runs"
}

check() {
	[ -n "$WANTED" ] || exit 4
	if ! is_installed_revision; then
		look
		lacking=$(pending)
		answer 5 "$lacking"
		lacking=$(reboot_reasons)
		answer 5 "$lacking"
		conclude
	fi
	[ ! -e "$awaiting_reboot" ] || answer 5 "the updates are installed, and the node has yet to reboot"
}

download() {
	! is_installed_revision || return 0
	look
	[ "$family" = rhel ] || ! is_dpkg_interrupted || return 0
	if [ "$family" = rhel ]; then set -- --assumeyes --downloadonly; else set -- --download-only; fi
	upgrade "$@" || refuse "the updates of $WANTED cannot be downloaded. If their repository has dropped them, set another revision"
}

settle() {
	if ! is_installed_revision; then
		look
		if [ "$family" = rhel ]; then upgrade --assumeyes; else resume_dpkg && upgrade; fi
		reasons=$(reboot_reasons)
		# Debian may replace a kernel and keep its release.
		[ -z "$reasons" ] && [ "$(running_image)" = "$(entries "$snapshot/image")" ] || touch "$awaiting_reboot"
	fi
	[ -z "$WANTED" ] || [ ! -e "$awaiting_reboot" ] || ask_for_reboot
	conclude
}

conclude() {
	replace "$record" "$WANTED"
	rm -rf "$snapshot"
	rmdir "$ours" "${snapshot%/*}" 2>/dev/null || true
}
