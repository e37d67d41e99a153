#!/bin/sh
# Tells the user, once, which binaries the plugin cannot find. The model is told nothing.

missing=
for tool in ds-route ds-compact; do
	command -v $tool >/dev/null || missing="${missing:+$missing and }$tool"
done
said=${CLAUDE_PLUGIN_DATA:?}/missing
[ "$missing" = "$(cat "$said" 2>/dev/null)" ] && exit 0
mkdir -p "$CLAUDE_PLUGIN_DATA" && echo "$missing" >"$said"
[ -z "$missing" ] || printf '{"systemMessage": "The Downshift plugin cannot find %s on PATH, and blocks nothing. %s"}\n' "$missing" \
	"Run make install in your clone of its repository, put ~/.local/bin on PATH, and start a new session."
