#!/bin/sh
# Controls the store on one host, whose home is $HOME. Each call is noted in $HOME/calls.
# The store holds a lock on $HOME/running from before it listens, so that no second one races it for the port.
set -eu
cd "$HOME"
. ./service.env
[ "$1" = version ] || echo "$*" >>calls

case $1 in
version)
	"$LAB/store" -ask "$LISTEN"
	;;
stop)
	echo "down ${HOME##*/}" >>"$LAB/journal"
	[ ! -e pid ] || kill "$(cat pid)" 2>/dev/null || true
	rm -f pid
	flock running true
	# A process that ends may let go of its lock before its port.
	while "$LAB/store" -ask "$LISTEN" >/dev/null 2>&1; do sleep 0.02; done
	;;
install)
	# A test makes this slow or makes it fail with a script of its own.
	[ ! -e install-hook ] || sh install-hook
	echo "$2" >installed
	;;
start)
	exec 9>running
	flock --nonblock 9 || exit 0
	setsid "$LAB/store" -dir "$CONFIG_DIR" -host "${HOME##*/}" -version "$(cat installed)" -listen "$LISTEN" >>"$LAB/journal" 2>>store.log </dev/null &
	echo $! >pid
	;;
esac
