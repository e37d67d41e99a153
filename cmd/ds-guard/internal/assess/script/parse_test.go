package script

import (
	"errors"
	"strings"
	"testing"
)

func TestEveryCommandIsFound(t *testing.T) {
	for _, c := range []lineCase{
		{"a; b\nc &", "a; b; c"},
		{`a && b || c`, "a; b; c"},
		{`a | b |& c`, "a; b; c"},
		{`(a; { b; })`, "a; b"},
		{`if a; then b; elif c; then d; else e; fi`, "a; b; c; d; e"},
		{`case $(a) in x) b;; *) c;; esac`, "a; b; c"},
		{`while a; do b; done`, "a; b"},
		{`for ((i = $(a); i < 3; i++)); do b; done`, "a; b"},
		{`time a; coproc b; ! c`, "a; b; c"},
		{"x=$(a) y=`b`", "a; b"},
		{`a <(b)`, "b; a <(b)"},
		{`[[ -n $(a) ]]; (( $(b) ))`, "a; b"},
		{`x=${y/$(a)/z} x=${y[$(b)]} x=$(( $(c) ))`, "a; b; c"},
		{"a <<EOF\n$(b)\nEOF", "b; a"},
		{`f() { a "$1"; }; f x; f y`, "a x; a y"},
		{`/usr/bin/a; ./b.exe; c@latest; @scope/d@1; \e; "f"`, "a; b; c; d; e; f"},
		{`$(cat dir/name) x`, "cat dir/name; $(cat dir/name) x"},

		// Text is not a command.
		{`a '$(b)' "c; d" # e`, "a $(b) c; d"},
		{"a <<'EOF'\n$(b)\nEOF", "a"},
		{`f() { a; }`, ""},
	} {
		if got := showAll(follow(t, c.line).commands, (*Command).String); got != c.want {
			t.Errorf("%q\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func TestCommandsBeforeASyntaxErrorAreFollowed(t *testing.T) {
	var tr trace
	err := Walk("a\nb 'open", "/app", "", &tr)
	if got := showAll(tr.commands, (*Command).String); got != "a" || err == nil || errors.Is(err, ErrTooComplex) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTooComplex(t *testing.T) {
	for name, line := range map[string]string{
		"nested groups":        strings.Repeat("{ ", maxDepth+1) + "a" + strings.Repeat("; }", maxDepth+1),
		"the parser's stack":   strings.Repeat("$(", 100_000),
		"nested wrappers":      strings.Repeat("nohup ", maxDepth+1) + "a",
		"a value that doubles": "x=a;" + strings.Repeat("x=$x$x;", 40),
		"many commands":        strings.Repeat("a;", maxWork/commandCost),
	} {
		if err := Walk(line, "/app", "", &trace{}); !errors.Is(err, ErrTooComplex) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestALongChainIsNotDeep(t *testing.T) {
	for _, operator := range []string{" && ", " || ", " | "} {
		if n := len(follow(t, strings.Repeat("a"+operator, 5*maxDepth)+"a").commands); n != 5*maxDepth+1 {
			t.Errorf("%q: got %d commands", operator, n)
		}
	}
}

func TestOnlyRecursionInAPipelineIsMarked(t *testing.T) {
	for line, want := range map[string]bool{`f() { f | f; }; f`: true, `f() { f; }; f`: false} {
		if calls := follow(t, line).named("f"); len(calls) == 0 || calls[0].Recursive != want {
			t.Errorf("%q: got %+v", line, calls)
		}
	}
}
