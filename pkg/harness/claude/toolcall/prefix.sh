# ds-compact wrote this file, and writes it again when it is needed.
#
# While a test or a build is to be wrapped, Claude Code starts every command, hook and MCP server through this script,
# with the whole line as its one argument. The script wraps the lines that are listed, and runs all others as they are.
# Its variables have a prefix, because one that the user has exported would reach the command with our value.
ds_line=$1
unset CLAUDE_CODE_SHELL_PREFIX

# The client would start an MCP server itself, so no shell may stand between them. Its line is only a program and words.
run_if_only_words() {
	ds_rest=$ds_line
	ds_unquoted=
	while [ "${ds_rest#*\'*\'}" != "$ds_rest" ]; do
		ds_unquoted=$ds_unquoted${ds_rest%%\'*}
		ds_rest=${ds_rest#*\'*\'}
	done
	case $ds_unquoted$ds_rest in
	*[!A-Za-z0-9_./:@%+=,\ -]*) return ;;
	esac
	eval "set -- $ds_line"
	case $(command -v -- "${1-}") in
	*/*) exec "$@" ;;
	esac
}

# Only the Bash tool's lines end by noting their directory. The client runs hooks with /bin/sh.
case $ds_line in
*' && pwd -P >| '*) ;;
*)
	run_if_only_words
	exec /bin/sh -c "$ds_line"
	;;
esac

# An order has four lines: the call's id, the client's "eval" of the command, the one to run instead, and its program.
set -f
IFS='
'
set -- ${DOWNSHIFT_WRAP-}
unset IFS DOWNSHIFT_WRAP
ds_notes=' < /dev/null && pwd -P >| '
while [ $# -ge 4 ]; do
	ds_file=${ds_line##*"$ds_notes"}
	ds_head=${ds_line%"$ds_notes$ds_file"}
	case $ds_head in
	*" && $2") [ -x "$4" ] && ds_line=${ds_head%"$2"}$3$ds_notes$ds_file ;;
	esac
	shift 4
done
exec "$SHELL" -c "$ds_line"
