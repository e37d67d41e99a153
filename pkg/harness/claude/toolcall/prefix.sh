# ds-compact wrote this file, and writes it again when it is needed.
#
# While a test or a build is to be wrapped, Claude Code starts every command, hook and MCP server through this script,
# with the whole line as its one argument. The script wraps the lines that are listed, and runs all others as they are.
line=$1
unset CLAUDE_CODE_SHELL_PREFIX

# Only the Bash tool's lines end by noting their directory. Hooks and servers are run by /bin/sh.
notes=' < /dev/null && pwd -P >| '
case $line in
*' && pwd -P >| '*) ;;
*) exec /bin/sh -c "$line" ;;
esac

# An order has four lines: the call's id, the client's "eval" of the command, the one to run instead, and its program.
set -f
IFS='
'
set -- ${DOWNSHIFT_WRAP-}
unset DOWNSHIFT_WRAP
while [ $# -ge 4 ]; do
	file=${line##*"$notes"}
	head=${line%"$notes$file"}
	case $head in
	*" && $2") [ -x "$4" ] && line=${head%"$2"}$3$notes$file ;;
	esac
	shift 4
done
exec "$SHELL" -c "$line"
