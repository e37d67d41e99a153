#!/bin/sh
# Shows the built binaries at work in a throwaway home. Run it with "make demo", or name another folder of binaries than bin.
# The script prints only the headings. Everything else is the output of the command that the heading names.
set -eu

repo=$(cd "$(dirname "$0")/.." && pwd)
bin=$(cd "${1:-$repo/bin}" && pwd)
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
trap 'exit 1' HUP INT PIPE TERM
project=$home/project
mkdir "$project"
(cd "$repo" && go run ./scripts/madeup history "$home")
# The compaction runs go. It keeps the real build cache and the toolchain that built the binaries, which may both be in the real home.
go_cache=$(go env GOCACHE)
go_bin=$(cd "$repo" && go env GOROOT)/bin
cd "$project"

# Nothing of the real user's reaches the tools: no settings, no variables.
ds() {
	env -i HOME="$home" TMPDIR="$home" PATH="$bin:$go_bin:$PATH" GOCACHE="$go_cache" NO_COLOR="${NO_COLOR:-}" "$@"
}

heading() { printf '\n== %s\n' "$1"; }

# start_subagent ID DESCRIPTION TASK sends ds-route what the mod in Claude Code sends it, and keeps the answer in $reply.
# The call also goes into the session's transcript, from which "ds-route log" takes the description.
# No subagent is left for the control group.
start_subagent() {
	input=$(printf '{"description": "%s", "prompt": "%s", "subagent_type": "general-purpose"}' "$2" "$3")
	printf '{"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "%s", "name": "Agent", "input": %s}]}}\n' \
		"$1" "$input" >>"$home/.claude/projects/shop/demo.jsonl"
	reply=$(ds DOWNSHIFT_CONTROL_SHARE=0 ds-route hook <<EVENT
{"hook_event_name": "PreToolUse", "session_id": "demo", "cwd": "$project", "model": "claude-opus-5-6",
 "effort": {"level": "medium"}, "tool_name": "Agent", "tool_use_id": "$1", "tool_input": $input,
 "downshift_mod": {"agent_source": "built-in", "rules": [], "settings": {}, "watches": true, "failures": []}}
EVENT
	)
}

# about_to_edit FILE reports the last subagent's next step as the mod does, with the "watch" object of ds-route's answer.
about_to_edit() {
	watch=$(printf '%s\n' "$reply" | sed 's/.*"watch":\({[^}]*}\).*/\1/')
	ds ds-route hook >/dev/null <<EVENT
{"hook_event_name": "turn.step", "session_id": "demo", "agent_id": "subagent", "cwd": "$project",
 "downshift_mod": {"watch": $watch, "requests": 1, "failed_calls": 0, "cached": 0, "response": {
  "usage": {"model": "claude-sonnet-5-6", "input_tokens": 12000, "output_tokens": 300}, "stop_reason": "tool_use",
  "broke_off": false, "calls": [{"name": "Edit", "file_path": "$project/$1"}]}}}
EVENT
}

heading "The bill of a small, made-up history: ds-stats bill"
ds ds-stats bill

heading "A lookup moves to a cheaper model, and a design task stays: ds-route log"
start_subagent lookup "Find the retry limit" "Find where the retry limit is defined and list the files that use it."
start_subagent design "Design offline sync" "Design the architecture for offline sync between devices, and weigh the trade-offs."
ds ds-route log

heading "An escalation, just before an edit of auth/session.go: ds-route log --last 1"
start_subagent change "Paginate the orders" "Add pagination to the orders list endpoint and write tests for it."
about_to_edit auth/session.go
ds ds-route log --last 1

heading "A compaction of 100 tests, one of them meant to fail: ds-compact -- go test -v"
printf 'module cart\n\ngo 1.26\n' >go.mod
cat >cart_test.go <<'TEST'
package cart

import (
	"fmt"
	"testing"
)

func TestDiscount(t *testing.T) {
	for price := range 100 {
		t.Run(fmt.Sprint(price), func(t *testing.T) {
			if price == 42 {
				t.Error("discount = 5, want 4")
			}
		})
	}
}
TEST
ds go telemetry off 2>/dev/null # or a process of go may still write to the home while it is being removed
ds ds-compact -- go test -v || [ $? = 1 ] # ds-compact passes on the exit code of go test
