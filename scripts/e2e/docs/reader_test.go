package docs

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"downshift/scripts/e2e/world"
)

// A reader types a page's commands into one shell.
type reader struct {
	*world.World
	// first has a command that runs unseen before one of the page's, and instead one that runs in its place.
	first, instead map[string]string
}

// newReader returns a reader in the project, who has the default settings and this machine's Go with its caches.
func newReader(t *testing.T) reader {
	t.Helper()
	out, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	paths := strings.Split(string(out), "\n")
	w := world.New(t)
	w.Env = slices.DeleteFunc(w.Env, func(variable string) bool { return strings.HasPrefix(variable, "DOWNSHIFT_") })
	w.Setenv("PATH="+w.Path("~/bin")+":"+paths[0]+"/bin:/usr/bin:/bin", "GOCACHE="+paths[1], "GOMODCACHE="+paths[2], "GOPROXY=off")
	w.Write("~/.shell-state", "")
	return reader{World: w}
}

// run runs a command with the variables and the directory that the last one left, and returns all that it printed.
// Its stdin is a terminal. Otherwise our hooks would take the caller for a client, and exit 0 after any mistake.
func (r reader) run(command string) (output string, err error) {
	const script = `set -e -o pipefail
		. ~/.shell-state
		eval "$1"
		{ export -p; printf 'cd %q\n' "$PWD"; } >~/.shell-state`
	keyboard, terminal, err := pty.Open()
	if err != nil {
		return "", err
	}
	defer keyboard.Close()
	defer terminal.Close()
	const endOfInput = "\x04" // so that a command which waits for input does not hang
	if _, err := keyboard.WriteString(endOfInput); err != nil {
		return "", err
	}
	cmd := r.Command(r.T.Context(), nil, "/bin/bash", "-c", script, "bash", command)
	cmd.Stdin = terminal
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", command, err, out)
	}
	return string(out), err
}

// runBlock runs each line of a block, and returns what they printed.
func (r reader) runBlock(block string) (output string, err error) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
		command, _, _ := strings.Cut(line, "  #")
		command = strings.TrimSpace(command)
		if unseen, ok := r.first[command]; ok {
			if _, err := r.run(unseen); err != nil {
				return "", err
			}
		}
		if other, ok := r.instead[command]; ok {
			line = other
		}
		out, err := r.run(strings.TrimSpace(line))
		if err != nil {
			return "", err
		}
		output += out
	}
	return output, nil
}

// follow runs a page's "sh" blocks until a command fails. A "text" block right after one must be a sample of its output.
// It returns the other "text" blocks, which it cannot check.
func (r reader) follow(page string) (unchecked []string, err error) {
	var output string
	for _, block := range world.Blocks(page) {
		switch {
		case block.Language == "sh":
			output, err = r.runBlock(block.Text)
		case block.Language != "text":
			err = fmt.Errorf("this block must be marked sh or text:\n%s", block.Text)
		case !block.Follows:
			unchecked = append(unchecked, block.Text)
		case !world.IsSampleOf(block.Text, output):
			err = fmt.Errorf("the page shows:\n%s\nbut the output is:\n%s", block.Text, output)
		}
		if err != nil {
			return nil, err
		}
	}
	return unchecked, nil
}

func TestAReaderStopsAtWhatDoesNotWork(t *testing.T) {
	fenced := func(language, text string) string { return "```" + language + "\n" + text + "\n```\n\n" }
	prints := fenced("sh", `printf 'one\ntwo  $1.50\nthree 7\n'`)
	for page, works := range map[string]bool{
		fenced("sh", "export A=1  # a comment\nmkdir b\ncd b") + fenced("sh", `test "$A${PWD##*/}" = 1b`): true,

		fenced("sh", "test 1 = \\\n1"):         true,
		fenced("sh", "true\nds-nothing"):       false,
		fenced("sh", "false\ntrue"):            false,
		fenced("sh", "false; true"):            false,
		fenced("sh", "false && true"):          false,
		fenced("sh", "false | cat"):            false,
		fenced("bash", "true"):                 false,
		"1. Run:\n\n   ```sh\n   false\n```\n": false,

		prints + fenced("text", "one\ntwo $2.00\nthree 7"): true,
		prints + fenced("text", "...\ntw...\n..."):         true,
		prints + fenced("text", "one\nthree 7"):            false,
		prints + fenced("text", "...\nthree 8"):            false,
		prints + fenced("text", "one"):                     false,
		prints + fenced("text", "...\nthree 7\n...\none"):  false,
	} {
		if _, err := newReader(t).follow(page); (err == nil) != works {
			t.Errorf("want it to work: %v, got %v, for:\n%s", works, err, page)
		}
	}
}

func TestAReaderStopsAtAMistakeInAnyOfOurCommands(t *testing.T) {
	r := newReader(t)
	for _, name := range world.Binaries() {
		for args, works := range map[string]bool{"--version": true, "no-such-command": false, "--no-such-flag": false} {
			if _, err := r.run(fmt.Sprintf("%q %s", r.Built(name), args)); (err == nil) != works {
				t.Errorf("%s %s: want it to work: %v, got %v", name, args, works, err)
			}
		}
	}
}
