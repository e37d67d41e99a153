//go:build unix

package toolcall

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// throughPrefix runs a line as the client does while the prefix is set. "PID" in the output stands for the script's process.
func throughPrefix(t *testing.T, line string, env ...string) string {
	t.Helper()
	dir := t.TempDir()
	script := filepath.Join(dir, "shell-prefix")
	if err := writeScript(dir, script); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), script, line)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append([]string{"PATH=/usr/bin:/bin", "SHELL=/bin/sh", "CLAUDE_CODE_SHELL_PREFIX=" + script}, env...)
	out, _ := cmd.CombinedOutput()
	return strings.ReplaceAll(strings.TrimSpace(string(out)), fmt.Sprint(cmd.Process.Pid), "PID")
}

func TestTheScriptRunsOtherLinesAsTheyAre(t *testing.T) {
	for line, want := range map[string]string{
		`sh -c 'echo $$ "$1"' - 'a;b'`:                   "PID a;b",
		`printenv my.token line`:                         "kept\nmine",
		`echo "it's" $0; echo $CLAUDE_CODE_SHELL_PREFIX`: "it's /bin/sh",
		`A=/b printenv A`:                                "/b",
		`A=/b printenv A # 'c'`:                          "/b",
		`cd /`:                                           "",
		``:                                               "",
	} {
		if got := throughPrefix(t, line, "my.token=kept", "line=mine"); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestTheScriptWrapsOnlyWhatIsOrdered(t *testing.T) {
	order := func(program string) string {
		return "DOWNSHIFT_WRAP=a\neval other\neval no\n/bin/sh\nb\neval 'echo one'\neval 'echo two'\n" + program
	}
	for _, c := range []struct{ command, program, want string }{
		{`'echo one'`, "/bin/sh", "two"},
		{`'echo one'`, "/gone", "one"},
		{`'echo one more'`, "/bin/sh", "one more"},
		{`'true && eval '"'"'echo one'"'"''`, "/bin/sh", "one"},
		{`'echo /bin/s[h] $DOWNSHIFT_WRAP'`, "/bin/sh", "/bin/sh"},
	} {
		if got := throughPrefix(t, "true && eval "+c.command+" < /dev/null && pwd -P >| cwd", order(c.program)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
