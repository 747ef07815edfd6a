# Follows the installer's script, and runs one verb for one kind of requirement, whose own script defines:
#   live      prints what the running system lacks, or still has of a withdrawn entry
#   persist   makes the next boot have $WANTED, and nothing else of ours
#   enact     changes the running system, as far as it can with no reboot
# and, where it has any:
#   admit     refuses a system on which no drain would help
#   download  fetches what persist will need
#   lasting   prints why the next boot would lose what is in force
# $WANTED has an entry on each line, and $withdrawn those that we wrote earlier and are no longer wanted.
name=terraform-provider-upgrade
ours=/etc/$name
record=$ours/$KIND
header="# Written by $name, format 1."

ask_for_reboot() { touch "/run/$name.reboot"; }

# replace FILE TEXT writes a drop-in atomically, or removes it when nothing is wanted.
replace() {
	if [ -z "$2" ]; then
		rm -f "$1"
	else
		mkdir -p "${1%/*}"
		printf '%s\n%s\n' "$header" "$2" >"$1.new"
		sync "$1.new"
		mv "$1.new" "$1"
	fi
}

entries() { [ ! -e "$1" ] || sed 1d "$1"; }

# remember KEY VALUE keeps what was there before our first change, and recall KEY prints it.
remember() { [ -n "$(recall "$1")" ] || replace "$record.before" "$(entries "$record.before"; printf '%s %s' "$1" "$2")"; }
recall() { entries "$record.before" | KEY=$1 awk '$1 == ENVIRON["KEY"] { sub(/^[^ ]* /, ""); print }'; }
is_wanted() { printf '%s\n' "$WANTED" | KEY=$1 awk '$1 == ENVIRON["KEY"] { found = 1 } END { exit !found }'; }

# each LINES FUNCTION calls the function with the words of each line.
each() {
	while read -r line; do
		[ -z "$line" ] || "$2" $line </dev/null
	done <<-EOF
		$1
	EOF
}

admit() { true; }
download() { true; }
enact() { true; }
lasting() { true; }

# Until settle ends, the record lists both the old entries and the new, so that none is forgotten.
settle() {
	replace "$record" "$(printf '%s\n' "$withdrawn" "$WANTED" '# unfinished' | grep .)"
	persist
	[ "$1" = dormant ] || enact
	[ ! -e "$record.before" ] || replace "$record.before" "$(each "$(entries "$record.before")" still_wanted)"
	[ -z "$(live)" ] || ask_for_reboot
	replace "$record" "$WANTED"
	rmdir "$ours" 2>/dev/null || true
}
still_wanted() { ! is_wanted "$1" || echo "$*"; }

require_boot_loader() {
	require_family
	if [ "$family" = rhel ]; then tool=grubby; else tool=update-grub; fi
	command -v "$tool" >/dev/null || refuse "$KIND needs $tool, and this system boots some other way: use scripts instead"
}

# Container-Optimized OS lets /etc be written, and starts each boot with a new one.
require_drop_ins() {
	[ "$family" = other ] || return 0
	[ -d /run/systemd/system ] && [ -w /etc ] && [ "$(stat -f -c %T /etc)" != tmpfs ] && ! is_among cos $system ||
		refuse "$KIND needs systemd, and an /etc that keeps its files across boots. This system is \"${system% }\": use scripts instead"
}

# answer STATUS TEXT ends a check that has something to say. Any status that builtin.go does not name is no answer.
answer() { [ -z "$2" ] || { printf '%s\n' "$2" && exit "$1"; }; }

check() {
	lacking=$(live)
	answer 5 "$lacking"
	[ "$(entries "$record")" = "$WANTED" ] || exit 4
	lacking=$(lasting)
	answer 4 "$lacking"
}

main() {
	[ -n "$WANTED" ] || [ -e "$record" ] || exit 0
	require awk grep sed
	find_family
	[ ! -e "$record" ] || [ "$(head -n 1 "$record")" = "$header" ] || refuse "$record has a format that this release of the provider does not know"
	withdrawn=$(entries "$record" | grep -vxF -e '# unfinished' -e "${WANTED:-# unfinished}") || true
	admit

	case $VERB in
	download) download ;;
	apply) settle disrupting ;;
	adopt) settle dormant ;;
	check) check ;;
	esac
}
