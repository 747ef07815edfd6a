# The entries are the arguments, in order. They displace others of the same name, unless it is in $REPEATABLE.
previous=$(entries "$record")

# The kernel reads a size and a count of huge pages as one, so they go by one name.
name_of() { case ${1%%=*} in hugepagesz) echo hugepages ;; *) echo "${1%%=*}" ;; esac; }

has_name() {
	sought=$(name_of "$1")
	shift
	for other; do [ "$(name_of "$other")" != "$sought" ] || return 0; done
	return 1
}

is_rival() { has_name "$1" $WANTED && ! has_name "$1" $REPEATABLE; }
rivals() { for word; do ! is_rival "$word" || echo "$word"; done; }

# settings WORD... prints each rival once, and a count of huge pages with its size. Saying a thing twice changes nothing.
settings() { rivals "$@" | awk '/^hugepagesz=/ { size = $0 " " } { print (/^hugepages=/ ? size : "") $0 }' | sort -u; }

# tuned puts these on the command line through a variable of GRUB, where they cannot be displaced.
tuned=$(sed -n 's/^TUNED_BOOT_CMDLINE=//p' /etc/tuned/bootcmdline 2>/dev/null | tr -d '"') || true
is_tuned_booted() { grep -qsr tuned_params /boot/loader/entries /boot/grub/grub.cfg /boot/grub2/grub.cfg /etc/default/grub; }

admit() {
	require_boot_loader
	conflict=$(settings $tuned | grep -vxF -e "$(settings $WANTED)") || return 0
	is_tuned_booted || is_among "${conflict##*[[:space:]]}" $(cat /proc/cmdline) || return 0
	refuse "the profile of tuned sets $(echo $conflict), in /etc/tuned/bootcmdline: ask for the same in kernel_args, or take it out of either"
}

live() {
	awk -v wanted="$(echo $WANTED)" -v contested="$([ "$(settings $(cat /proc/cmdline))" = "$(settings $WANTED)" ] || echo yes)" '{
		count = split(wanted, argument, " ")
		for (i = 1; i <= NF; i++) if (seen < count && $i "" == argument[seen + 1] "") seen++
		if (seen < count || contested) print "wanted the kernel arguments \"" wanted "\" in this order, found \"" $0 "\""
	}' /proc/cmdline
	for argument in $withdrawn; do
		! is_among "$argument" $(cat /proc/cmdline) || is_among "$argument" $tuned || echo "the kernel argument $argument is withdrawn, and still in force"
	done
}

default_arguments() {
	info=$(grubby --info=DEFAULT) || exit
	printf '%s\n' "$info" | sed -n 's/^args="\(.*\)"$/\1/p; s/^root="\(.*\)"$/root=\1/p'
}

# The entries that grubby edits are not ours, and anything may have rewritten them.
lasting() {
	[ "$family" = rhel ] || return 0
	booted=$(default_arguments) || exit
	for argument in $WANTED; do is_among "$argument" $booted $tuned || echo "the default boot entry lacks $argument"; done
}

persist() { if [ "$family" = debian ]; then write_drop_in; else edit_entries; fi; }

write_drop_in() {
	names=$(rivals $WANTED | sed -E 's/=.*//; s/^hugepagesz?$/hugepagesz?/; s/\./[.]/g' | sort -u | tr '\n' '|')
	strip="sed -E -e :again -e 's/(^| )(${names%|})(=[^ ]*)?( |\$)/ /' -e 't again'"
	[ -n "$names" ] || strip=cat
	replace "/etc/default/grub.d/zz-$name-args.cfg" "${WANTED:+GRUB_CMDLINE_LINUX=\$(printf %s \"\$GRUB_CMDLINE_LINUX\" | $strip)
GRUB_CMDLINE_LINUX_DEFAULT=\"\$(printf %s \"\$GRUB_CMDLINE_LINUX_DEFAULT\" | $strip) $(echo $WANTED)\"}"
	update-grub
}

# is_at_stake ARGUMENT reports whether an argument of the default entry is one of the system that grubby is about to drop.
is_at_stake() {
	if has_name "$1" $REPEATABLE; then
		has_name "$1" $WANTED $previous $displaced && ! is_among "$1" $previous $displaced
	else
		has_name "$1" $WANTED && ! has_name "$1" $previous $displaced
	fi
}

# grubby has no drop-ins, and replaces every argument of a name that it is given. So those that add up
# are given again, before ours. Those that ours displace, or repeat, come back with ours gone.
edit_entries() {
	displaced=$(entries "$ours/displaced_args") found=''
	booted=$(default_arguments)
	for argument in $booted; do
		! is_at_stake "$argument" || found="$found $argument"
	done
	displaced=$(echo $found $displaced)
	replace "$ours/displaced_args" "$displaced"
	kept='' returning=''
	for argument in $displaced; do
		if is_rival "$argument" || is_among "$argument" $WANTED; then kept="$kept $argument"; else returning="$returning $argument"; fi
	done
	[ -z "$withdrawn$kept" ] || grubby --update-kernel=ALL --remove-args="$(echo $withdrawn $kept)"
	[ -z "$returning$WANTED" ] || grubby --update-kernel=ALL --args="$(echo $returning $WANTED)"
	replace "$ours/displaced_args" "$(echo $kept)"
}
