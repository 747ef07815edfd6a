# The entries are "release RELEASE", and "package NAME" for each package.
release=$(printf '%s\n' "$WANTED" | sed -n 's/^release //p')
packages=$(printf '%s\n' "$WANTED" | sed -n 's/^package //p')

admit() {
	require_boot_loader
	[ -z "$packages" ] || require_installer
}

live() {
	[ -z "$release" ] || [ "$(uname -r)" = "$release" ] || echo "wanted the kernel $release, found $(uname -r)"
	for package in $(absent $packages); do echo "wanted the package $package, found none or another version"; done
}

lasting() {
	[ -n "$release" ] || return 0
	if [ "$family" = rhel ]; then
		default=$(grubby --default-kernel) || exit
		[ "${default##*/}" = "vmlinuz-$release" ] || echo "the default kernel is $default"
	else
		grep -qF "set default=\"$(menu_entry)\"" /boot/grub/grub.cfg || echo "the default entry of /boot/grub/grub.cfg is not that of $release"
	fi
}

download() {
	[ -n "$packages" ] || [ -z "$release" ] || [ -e "/boot/vmlinuz-$release" ] || refuse "/boot/vmlinuz-$release does not exist, and no packages are given"
	fetch $packages
}

persist() {
	[ "$family" = debian ] || remember release "$(grubby --default-kernel)"
	install_packages $packages
	[ -z "$release" ] || [ -e "/boot/vmlinuz-$release" ] ||
		refuse "the packages hold no kernel $release, and /boot has: $(ls /boot | sed -n 's/^vmlinuz-//p' | xargs)"
	if [ "$family" = rhel ]; then
		if [ -n "$release" ]; then default=/boot/vmlinuz-$release; else default=$(recall release); fi
		[ ! -e "$default" ] || grubby --set-default "$default"
		return
	fi
	# GRUB boots the highest release, unless it is given an entry's ID.
	drop_in=/etc/default/grub.d/zz-$name-kernel.cfg
	if [ -z "$release" ]; then
		replace "$drop_in" ""
	else
		[ -n "$(menu_entry)" ] || update-grub
		[ -n "$(menu_entry)" ] || refuse "GRUB's menu has no entry for the kernel $release"
		replace "$drop_in" "GRUB_DEFAULT='$(menu_entry)'"
	fi
	update-grub
}

# The line that sets the default holds an ID too, and not at its start.
menu_entry() {
	entry=$(tr "'" '\n' </boot/grub/grub.cfg | grep '^gnulinux-' | grep -F "gnulinux-$release-advanced-" | head -n 1)
	submenu=$(tr "'" '\n' </boot/grub/grub.cfg | grep '^gnulinux-advanced-' | head -n 1)
	[ -z "$entry" ] || echo "${submenu:+$submenu>}$entry"
}
