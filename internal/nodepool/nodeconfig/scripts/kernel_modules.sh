# Each entry is a module's name, and then its parameters.
modules=$(printf '%s\n' "$WANTED" | cut -d ' ' -f 1)
unit=$name-modules.service
unit_link=/etc/systemd/system/sysinit.target.wants/$unit

admit() {
	require_drop_ins
	require modprobe
	each "$WANTED" admit_module
}

# directives KEYWORD MODULE prints the lines of modprobe.d about a module.
directives() { modprobe --showconfig 2>/dev/null | awk -v keyword="$1" -v module="$2" '$1 == keyword && $2 == module'; }

admit_module() {
	! is_built_in "$1" 2>/dev/null || return 0
	ban=$(directives install "$1" | head -n 1 | grep -E '[ /](true|false) *$' | grep -vE 'modprobe|insmod') &&
		refuse "modprobe.d forbids the module $1, with \"$ban\": remove that line first"
	for argument in $(cat /proc/cmdline); do
		# One of our own may be about to be withdrawn.
		[ "${argument%%=*}" = module_blacklist ] && ! is_among "$argument" $(entries "$ours/kernel_args") || continue
		! is_among "$1" $(echo "${argument#*=}" | tr , ' ') || refuse "the kernel argument $argument forbids the module $1: remove it first"
	done
	[ "$family" != other ] || [ $# = 1 ] || [ -z "$(module_lacks "$@")" ] || ! is_in_initramfs "/$1.ko" ||
		refuse "the initramfs holds the module $1, and cannot be rebuilt with its parameters on this system: use scripts instead"
}

is_in_initramfs() {
	case $family in
	debian) lsinitramfs "/boot/initrd.img-$(uname -r)" ;;
	rhel) lsinitrd ;;
	*) lsinitrd "/boot/initrd.img-$(uname -r)" || lsinitrd ;;
	esac 2>/dev/null | tr - _ | grep -qF "$1"
}

lasting() {
	[ ! -e "$unit_link" ] || return 0
	for module in $modules; do [ -z "$(directives blacklist "$module")" ] || echo "the module $module is blacklisted"; done
}

live() {
	each "$WANTED" module_lacks
	each "$withdrawn" module_keeps
}

is_built_in() { tr - _ <"/lib/modules/$(uname -r)/modules.builtin" | grep -qF "/$1.ko"; }
is_loaded() { [ -e "/sys/module/$1" ] || is_built_in "$1"; }

# The kernel prints a truth value as Y or N, whatever it was given.
plain() { printf '%s\n' "$1" | sed 's/^[Yy]$/1/; s/^[Nn]$/0/'; }

module_lacks() {
	entry=$* module=$1
	shift
	is_loaded "$module" || { echo "wanted the module $module, found it not loaded" && return; }
	for parameter; do
		found=$(cat "/sys/module/$module/parameters/${parameter%%=*}" 2>/dev/null) && shows=yes || shows=''
		if [ -n "$shows" ] && [ "$(plain "$found")" = "$(plain "${parameter#*=}")" ]; then
			continue
		elif is_built_in "$module"; then
			echo "$module is built into this kernel, so it takes a parameter only in kernel_args, as $module.$parameter"
		elif [ -n "$shows" ]; then
			echo "wanted $module with $parameter, found $found"
		elif [ "$previous" != "$WANTED" ] && ! printf '%s\n' "$previous" | grep -qxF "$entry"; then
			echo "wanted $module with $parameter, which shows only by loading it afresh"
		fi
	done
}

# A withdrawn module stays loaded until the next boot. Only its parameters call for one.
module_keeps() {
	module=$1
	shift
	for parameter; do
		if [ -e "/sys/module/$module" ] && ! printf '%s \n' "$WANTED" | sed 's/$/ /' | grep "^$module " | grep -qF " $parameter "; then
			echo "$module still has the withdrawn $parameter"
		fi
	done
}

persist() {
	options=$(printf '%s\n' "$WANTED" | sed -n 's/^[^ ]* ./options &/p')
	replace "/etc/modules-load.d/$name.conf" "$modules"
	write_unit
	replace "/etc/modprobe.d/$name.conf" "$options"
	# A module that the initramfs loads takes its parameters from there.
	early=$(printf '%s\n' "$WANTED" "$withdrawn" | sed -n 's|^\([^ ]*\) .*|/\1.ko|p')
	[ -n "$early" ] && is_in_initramfs "$early" || return 0
	case $family in
	debian) update-initramfs -u -k all ;;
	rhel) dracut --force --regenerate-all ;;
	esac
}

# systemd-modules-load skips a blacklisted module, and modprobe loads one that it is given by name.
write_unit() {
	[ -n "$WANTED" ] || rm -f "$unit_link"
	replace "/etc/systemd/system/$unit" "${WANTED:+[Unit]
Description=Kernel modules, blacklisted or not
DefaultDependencies=no
After=systemd-modules-load.service
Before=systemd-sysctl.service sysinit.target
[Service]
Type=oneshot
RemainAfterExit=yes
ExecStart=-$(command -v modprobe) -a $(echo $modules)
[Install]
WantedBy=sysinit.target}"
	[ -z "$WANTED" ] || { mkdir -p "${unit_link%/*}" && ln -sf "../$unit" "$unit_link"; }
}

# A module may come only with a kernel that has yet to boot.
load() { modprobe "$1" || true; }
enact() { each "$WANTED" load; }
previous=$(entries "$record")
