package restore

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/shell"
)

// denying is a deny rule, in a client that checks the paths of rm.
type denying string

func (denying) Allow([]string) bool { return false }

func (d denying) Object(text string) *hook.Objection {
	if shell.Match(string(d), text) {
		return &hook.Objection{Verdict: hook.Deny}
	}
	return nil
}

func (denying) Opaque(command []string) string {
	return map[bool]string{true: "paths"}[len(command) > 0 && command[0] == "rm"]
}

func TestUnderRulesRefusesWhatARuleCouldTellApart(t *testing.T) {
	for _, c := range []struct {
		line    string
		rule    denying
		refused bool
	}{
		{"curl §", "curl *", false}, // the client denies both
		{"rm a; echo §", "*cat*", false},
		{"cat >a <<EOF\n§\nEOF", "git *", false},
		{"ls && echo §", "echo [RED*", true},
		{"echo $(echo §)", "echo [RED*", true},
		{"echo §", "*$*", true},
		{"echo a >§", "*>[*", true},
		{"cat <<'EOF'\n§\nEOF", "cat <<EOF*", true},
		{"rm /etc/§", "git *", true},
	} {
		line, err := UnderRules(strings.ReplaceAll(c.line, "§", hidden), c.rule, func(string) (string, error) { return "/v", nil })
		if (err != nil) != c.refused {
			t.Errorf("%q under %q: %q, %v", c.line, c.rule, line, err)
		}
	}
}

func TestUnderRulesGivesTheValueOrRunsNothing(t *testing.T) {
	const value = `a 'b" $c*`
	file := filepath.Join(t.TempDir(), "it's a value")
	if err := os.WriteFile(file, []byte(value), 0o600); err != nil {
		t.Fatal(err)
	}
	run := func(program, line, file string) string {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip("no " + program)
		}
		line, err := UnderRules(strings.ReplaceAll(line, "§", hidden), denying("git *"), func(string) (string, error) { return file, nil })
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(program, "-c", line)
		cmd.Env = []string{"HOME=/h", "PATH=/usr/bin:/bin"}
		out, _ := cmd.Output()
		return string(out)
	}
	for _, c := range quotings {
		if got := run("bash", c[0], file); got != strings.ReplaceAll(c[1], "§", value) {
			t.Errorf("%s\nprinted %q", c[0], got)
		}
	}
	const line = "echo ran §\necho on"
	if got := run("bash", line, file+" gone") + run("dash", line, file); got != "" {
		t.Errorf("printed %q", got)
	}
}
