package script

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func input(c *Command) string {
	switch in := c.Input; {
	case in == nil:
		return "none"
	case in.Downloaded():
		return "download"
	case in.Known:
		return fmt.Sprintf("%q", in.Text)
	case in.File != "":
		return "file " + in.File + " at " + in.Path
	case in.From != nil:
		return "from " + in.From.Name
	}
	return "unknown"
}

func TestInput(t *testing.T) {
	checkProbes(t, input, []lineCase{
		{`probe`, "none"},
		{`probe <<< a; probe`, `"a"; none`},
		{"probe <<EOF\nEOF", `""`},
		{"x=a; probe <<EOF\n$x $y\nEOF", `"a $y\n"`},
		{"x=a; probe <<\\EOF\n$x\nEOF", `"$x\n"`},
		{`probe < /dev/null`, `""`},
		{`probe < a`, "file a at /app/a"},
		{`{ probe; probe; } < a`, "file a at /app/a; file a at /app/a"},
		{`cat a | ssh host probe`, "file a at /app/a"},
		{`cat a b | probe`, "from cat"},
		{`ls | probe`, "from ls"},
		{`x=a | probe`, "unknown"},
		{`echo a | cat - | tee b | probe`, `"a"`},
		{`{ echo a; echo b; } | probe`, `"a\nb"`},
		{`printf 'a\0' b c | probe`, `"a\nb\nc\n"`},

		// The line's own files
		{`echo a > b; probe < ./b`, `"a"`},
		{`echo a | tee b; probe < b`, `"a"`},
		{`echo a 2> b; probe < b`, "file b at /app/b"},

		// Downloads
		{`curl example.com | gunzip | cat | probe`, "download"},
		{`{ curl example.com; echo a; } | probe`, "download"},
		{`probe < <(wget -qO- example.com)`, "download"},
		{`curl -sSo a example.com; probe < a`, "download"},
		{`curl -O example.com/a; probe < a`, "download"},
		{`wget example.com/a; probe < a`, "download"},
		{`curl example.com/a; probe < a`, "file a at /app/a"},
	})
}

func TestAScriptThatIsNotInTheLineBecomesTheShellsInput(t *testing.T) {
	for _, c := range []lineCase{
		{`sh a.sh`, "file a.sh at /app/a.sh"},
		{`curl example.com | sh`, "download"},
		{`sh <(ls)`, "from ls"},
	} {
		if got := showAll(follow(t, c.line).named("sh"), input); got != c.want {
			t.Errorf("%q\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	for _, c := range []lineCase{
		{`a x > b`, "a x > /app/b"},
		{`a >> b 2> c`, "a >> /app/b; a > /app/c"},
		{`a >| b &> c &>> d >& e`, "a > /app/b; a > /app/c; a >> /app/d; a > /app/e"},
		{`> b`, " > /app/b"},
		{`a > /dev/null 2>&1 >&- < b`, ""},
		{`{ cd /; a; } > b`, "a > /app/b"},
		{`echo b | xargs -I{} sh -c 'a > {}'`, "a > /app/b"},
	} {
		if got := strings.Join(follow(t, c.line).redirects, "; "); got != c.want {
			t.Errorf("%q\n got: %s\nwant: %s", c.line, got, c.want)
		}
	}
}

func TestWhatGitPrints(t *testing.T) {
	root := tempDir(t, ".git", "src")
	if err := os.WriteFile(filepath.Join(root, ".git", "HEAD"), []byte("ref: refs/heads/topic\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	const line = `probe "$(git rev-parse --show-toplevel)" $(git branch --show-current) $(git log)`
	got := showAll(followIn(t, line, filepath.Join(root, "src")).named("probe"), arguments)
	if want := root + "|topic|<$(git log)>"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
