#!/bin/sh
# "make uninstall" runs this in the checkout, as: uninstall.sh PREFIX BINARY...
# It unregisters first, because a hook of ds-guard or ds-redact stops every call once its binary is gone.
set -eu

prefix=$1
shift
case $prefix in \~ | \~/*) prefix=$HOME${prefix#\~} ;; /* | ?:*) ;; *) prefix=$PWD/$prefix ;; esac

# each_file COMMAND BINARY... runs a command on every file that an installer has written for the binaries.
each_file() {
	action=$1
	shift
	for name; do
		for file in "bin/$name" "bin/$name.exe" "share/bash-completion/completions/$name" \
			"share/zsh/site-functions/_$name" "share/fish/vendor_completions.d/$name.fish"; do
			if [ -f "$prefix/$file" ]; then $action "$prefix/$file"; fi
		done
	done
}

remove() {
	rm -f -- "$1"
	printf '  removed %s\n' "$1"
}

unregister() {
	if [ -x "$prefix/bin/ds-setup" ]; then
		"$prefix/bin/ds-setup" --uninstall
	else
		(cd cmd/ds-setup && GOWORK=off go run -buildvcs=false -tags urfave_cli_no_docs . --uninstall)
	fi
}

# With a wrong prefix, the hooks of the real installation must stay.
if [ -z "$(each_file echo "$@")" ]; then
	printf 'Nothing of ours is in %s, so nothing was changed. Name another place with PREFIX=DIR.\n' "$prefix"
	exit 0
fi
if ! unregister </dev/null; then
	printf 'Some hooks may still be registered, so nothing was removed from %s.\n' "$prefix" >&2
	exit 1
fi
printf 'Uninstalling from %s:\n' "$prefix"
each_file remove "$@"
echo 'ds-setup is gone too, so to go back, run make install and ds-setup.'
printf 'Kept: your settings, log and backups in %s.\n' "${DOWNSHIFT_STATE_DIR:-~/.downshift}"
echo 'If you added the Claude Code plugin or a statusLine that runs ds-stats, remove those yourself.'
