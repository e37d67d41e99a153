package script

import (
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// exactExpansions are the lines whose arguments the reader knows exactly.
//
// THESE LINES ARE RUN by a real bash, so they may only set variables and print.
var exactExpansions = []lineCase{
	// Quotes
	{`probe a 'b c' "d e" f\ g ''`, "a|b c|d e|f g|"},
	{`probe a'b'"c"\d`, "abcd"},
	{`probe "\$x \" \\ \n" '\$x'`, `$x " \ \n|\$x`},
	{`probe $'a\tb\x41\''`, "a\tbA'"},
	{`probe '*' "?" \[a] [`, "*|?|[a]|["},

	// Tildes and braces
	{`probe ~ ~/a "~" a~ $HOME`, "/home/dev|/home/dev/a|~|a~|/home/dev"},
	{`x=~/a; probe $x`, "/home/dev/a"},
	{`probe a{b,c}d`, "abd|acd"},
	{`probe {a,b{c,d}} {~,e}/f`, "a|bc|bd|/home/dev/f|e/f"},
	{`probe '{a,b}' {a} {}`, "{a,b}|{a}|{}"},

	// Variables
	{`x='a  b'; probe $x "$x" "${x}c"`, "a|b|a  b|a  bc"},
	{`x=; probe a $x "$x" b`, "a||b"},
	{`x=a; y=$x/b; x=c; probe $y`, "a/b"},
	{`x=a; unset x; probe b$x`, "b"},
	{`export x=a; declare y=b; probe $x $y`, "a|b"},
	{`x=; y=b; probe ${x:-a} ${y:-c} ${downshift_unset:=d} ${y:?}`, "a|b|d|b"},
	{`x=a.txt; probe ${x%.txt} ${x%.md}`, "a|a.txt"},
	{`x=(a 'b c'); x+=(d); probe "${x[@]}"`, "a|b c|d"},
	{`set -- a 'b c' d; shift; probe "$1" "$@"`, "b c|b c|d"},
	{`set -- a 'b c' d; probe "p$@" "$@"s`, "pa|b c|d|a|b c|ds"},
	{`x=(a b); probe "p${x[@]}s"`, "pa|bs"},

	// An unquoted value inside a longer word
	{`x='a b'; probe ${x}c`, "a|bc"},
	{`x='a b c'; probe 1${x}2`, "1a|b|c2"},
	{`x='a b'; probe $x$x "1 2"$x`, "a|ba|b|1 2a|b"},
	{`x=' a '; probe 1${x}2 $x$x`, "1|a|2|a|a"},
	{`x=' '; probe 1${x}2 $x$x ""$x""`, "1|2||"},
	{`x='a '; probe {1,2}$x ${x}{1,2}`, "1a|2a|a|1|a|2"},
	{`x='a /'; probe ~/$x`, "/home/dev/a|/"},
	{`probe 1$(echo a b)2`, "1a|b2"},

	// Scopes
	{`x=a; (x=b); probe $x`, "a"},
	{`x=a; { x=b; }; probe $x`, "b"},
	{`x=a; x=b | x=c; probe $x`, "a"},
	{`x=a; x=b & probe $x`, "a"},
	{`x=a; x=b probe $x; probe $x`, "a; a"},
	{`x=a; y=$(x=b); probe $x`, "a"},
	{`x=a; eval 'x=b'; probe $x`, "b"},
	{`f() { x=$1; }; set -- a; f b; probe $x $1`, "b|a"},
	{`for x in a 'b c'; do probe "$x"; done`, "a; b c"},
	{`set -- a b; for x; do probe $x; done`, "a; b"},
	{`read x <<< a; probe $x`, "a"},

	// Substitutions
	{`probe $(echo a b) "$(echo -n c d)"`, "a|b|c d"},
	{`probe "$(printf '%s-%s\n' a b)"`, "a-b"},
	{`probe $(dirname /a/b/) $(basename /a/b.txt)`, "/a|b.txt"},
	{`probe $(echo a | cat)`, "a"},
	{"x=a; probe \"$(cat <<EOF\n$x \\$x \\\"\nEOF\n)\"", `a $x \"`},
	{"x=a; probe \"$(cat <<'EOF'\n$x \\$x\nEOF\n)\"", `$x \$x`},
}

func TestExactExpansions(t *testing.T) { checkProbes(t, arguments, exactExpansions) }

func TestBashAgreesWithTheExactExpansions(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("there is no bash of Unix")
	}
	const probe = `probe() { local IFS='|'; printf '%s; ' "$*"; }` + "\n"
	for _, c := range exactExpansions {
		cmd := exec.CommandContext(t.Context(), bash, "--noprofile", "--norc", "-c", probe+c.line)
		cmd.Dir = t.TempDir()
		cmd.Env = []string{"HOME=/home/dev", "PATH=/usr/bin:/bin"}
		out, err := cmd.CombinedOutput()
		if got := strings.TrimSuffix(string(out), "; "); got != c.want || err != nil {
			t.Errorf("%q: %v\nbash: %s\nwant: %s", c.line, err, got, c.want)
		}
	}
}
