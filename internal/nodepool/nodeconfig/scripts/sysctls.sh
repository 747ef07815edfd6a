# Each entry is a key, and then its value. The kubelet would reset the keys in $RESET, and reads those in $READ_AT_START only as it starts.
admit() {
	require_drop_ins
	require sysctl
	each "$WANTED" admit_key
}

admit_key() {
	! is_among "$1" $RESET || [ -z "$(sysctl_lacks "$@")" ] || refuse "the kubelet resets $1 each time it starts: take it out of sysctls"
}

value_of() { set -- $(sysctl -n "$1" 2>/dev/null) && printf '%s\n' "$*"; }

live() {
	each "$WANTED" sysctl_lacks
	each "$withdrawn" sysctl_keeps
}

sysctl_lacks() {
	key=$1
	shift
	[ "$(value_of "$key")" = "$*" ] || echo "wanted $key = $*, found \"$(value_of "$key")\""
}

exists() { sysctl -n "$1" >/dev/null 2>&1; }

# An earlier value is remembered after an "=", since it may be empty.
is_to_restore() { ! is_wanted "$1" && exists "$1" && [ -n "$(recall "$1")" ] && [ "=$(value_of "$1")" != "$(recall "$1")" ]; }
sysctl_keeps() { ! is_to_restore "$1" || echo "$1 is withdrawn, and still in force"; }

note_before() { ! exists "$1" || remember "$1" "=$(value_of "$1")"; }

persist() {
	each "$WANTED" note_before
	replace "/etc/sysctl.d/zz-$name.conf" "$(printf '%s\n' "$WANTED" | sed 's/ / = /')"
}

# A key may come only with a kernel or a module that has yet to load. One that exists and refuses its value is an error.
set_value() {
	[ -z "$(sysctl_lacks "$@")" ] || announce "$1"
	key=$1
	shift
	! exists "$key" || sysctl -q -w "$key=$*"
}
restore() { ! is_to_restore "$1" || { announce "$1" && sysctl -q -w "$1$(recall "$1" | sed 's/^=$/= /')"; }; }
announce() { ! is_among "$1" $READ_AT_START || ask_for_reboot; }

enact() {
	each "$withdrawn" restore
	each "$WANTED" set_value
}
