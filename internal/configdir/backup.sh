# Writes a verified archive. It gets the config directory, backup_dir, the
# archive's name, its manifest, the lease's directory, the witnesses', and any archiver.
set -eu
dir=$1 name=$3 manifest=$4 lease=$5 witnesses=$6 archiver=$7
export LC_ALL=C
umask 077

fail() {
	printf '%s\n' "$*" >&2
	exit 1
}

backups=$(realpath -m "$2")
case $backups/ in
"${dir%/}"/*) fail "backup_dir $backups is inside the config directory $dir" ;;
esac
archive=$backups/$name.tar.gz
[ ! -e "$archive" ] || exit 0
[ -n "$(ls -A "$dir")" ] || fail "$dir is empty: check that its file system is mounted"

# There must be room for the archive, and for the copy that proves it.
existing=$backups
while [ ! -d "$existing" ]; do existing=$(dirname "$existing"); done
used=$(du -sk "$dir" 2>/dev/null | cut -f 1)
needed=$((2 * used + 1024))
free=$(df -Pk "$existing" | awk 'NR == 2 { print $4 }')
[ "$free" -ge "$needed" ] || fail "$existing has $free KiB free, and the backup needs $needed KiB"

mkdir -p "$backups"
work=$backups/.$name.partial
discard() { [ ! -e "$work" ] || { chmod -R u+rwX "$work" && rm -rf "$work"; }; }
discard
trap discard EXIT
mkdir "$work"

# Prints a line for each thing in a tree, and for each file's content. Only root can restore owners.
describe() (
	cd "$1"
	[ "$(id -u)" = 0 ] && owner=%U:%G || owner=
	find . \( -path "./$lease" -o -path "./$witnesses" \) -prune -o ! -type s -printf "%y %m $owner %l %p\n" -type f -exec sha256sum {} + 2>/dev/null | sort
)

# The service may write meanwhile, so the archive must hold whatever stayed the same.
archive_and_compare() {
	describe "$dir" >"$work/before" &&
		{ tar --create --gzip --numeric-owner --acls --xattrs --exclude="./$lease" --exclude="./$witnesses" --file "$work/archive" -C "$dir" . 2>"$work/log" || [ $? = 1 ]; } &&
		describe "$dir" >"$work/after" || fail "$(cat "$work/log")"
	mkdir "$work/copy$1" && tar --extract --gzip --numeric-owner --preserve-permissions --file "$work/archive" -C "$work/copy$1" &&
		describe "$work/copy$1" >"$work/restored" || fail "the archive cannot be read back"
	chmod -R u+rwX "$work/copy$1" && rm -rf "$work/copy$1"
	lacking=$(comm -12 "$work/before" "$work/after" | comm -23 - "$work/restored" | head -n 3)
	# NooBaa removes this file for a moment when it replaces it.
	! grep -q ' \./system\.json$' "$work/before" "$work/after" || grep -q ' \./system\.json$' "$work/restored" || lacking=system.json
	[ -z "$lacking" ]
}

if [ -n "$archiver" ]; then
	UPGRADE_CONFIG_DIR=$dir UPGRADE_ARCHIVE=$work/archive sh -c "$archiver"
	listing=$(tar --list --gzip --file "$work/archive") && [ -n "$listing" ] || fail "the command wrote no whole tar.gz at \$UPGRADE_ARCHIVE"
else
	archive_and_compare 1 || archive_and_compare 2 || archive_and_compare 3 || fail "the archive lacks, or differs in: $lacking"
fi

# A restore takes the witness away, since the archive lacks it. A directory that cannot be written gets none.
rm -f "$backups/$name.witness"
witness=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
echo "$witness" >"$work/witness"
if (umask 022 && mkdir -p "$dir/$witnesses" && : >"$dir/$witnesses/$witness" && sync "$dir/$witnesses" "$work/witness") 2>/dev/null; then
	mv "$work/witness" "$backups/$name.witness"
fi

# The archive appears last, so one that exists is whole and has its checksum.
chmod 600 "$work/archive"
printf '%s  %s\n' "$(sha256sum <"$work/archive" | cut -c -64)" "$name.tar.gz" >"$archive.sha256"
printf '%s\n' "$manifest" >"$backups/$name.json"
sync "$work/archive" "$archive.sha256" "$backups/$name.json"
mv -n "$work/archive" "$archive"
sync "$backups"
