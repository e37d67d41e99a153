package console

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// scripts/e2e runs the scripts in the real shells.
func TestScriptsHaveTheAppsWords(t *testing.T) {
	cases := []string{
		"\tshow:-*) offer='--help --model --format --json' ;;\n",
		"\t:*) offer='--help --version show completion help' ;;\n",
		"\t--format) offer='text html' ;;\n\t--model) offer='' ;;\n\t--into) offer='' ;;\n\tesac",
	}
	leftOver := regexp.MustCompile(`@[A-Z_]+@|secret`)
	for shell, parts := range map[string][]string{
		"bash": append(cases, "complete -o default -F _ds_test ds-test\n"),
		"zsh":  append(cases, "#compdef ds-test\n"),
		"fish": {`-a show -d 'show a user\'s \\ text'`, "show' --help --model --format --json\n", "--format; and set -a values 'text html'"},
	} {
		script := run(t, nil, "completion", shell).stdout
		for _, part := range parts {
			if !strings.Contains(script, part) {
				t.Errorf("the script for %s lacks %q:\n%s", shell, part, script)
			}
		}
		if word := leftOver.FindString(script); word != "" {
			t.Errorf("the script for %s has %s", shell, word)
		}
	}
}

func TestIntoWritesAllThreeScripts(t *testing.T) {
	dir := t.TempDir()
	if got := run(t, nil, "completion", "--into", dir); got != (outcome{}) {
		t.Fatalf("got %+v", got)
	}
	for shell, path := range map[string]string{
		"bash": "bash-completion/completions/ds-test",
		"zsh":  "zsh/site-functions/_ds-test",
		"fish": "fish/vendor_completions.d/ds-test.fish",
	} {
		if got, err := os.ReadFile(filepath.Join(dir, path)); err != nil || string(got) != run(t, nil, "completion", shell).stdout {
			t.Errorf("%s has %q, %v", path, got, err)
		}
	}
}

func TestCompletionWantsOneShellOrADirectory(t *testing.T) {
	for _, args := range [][]string{nil, {"csh"}, {"bash", "zsh"}, {"bash", "--into", t.TempDir()}} {
		got := run(t, nil, append([]string{"completion"}, args...)...)
		if got.code != 1 || got.stdout != "" || !strings.Contains(got.stderr, "name one of bash, zsh and fish") {
			t.Errorf("%q: got %+v", args, got)
		}
	}
}
