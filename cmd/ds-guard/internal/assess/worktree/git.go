package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// inert is the git configuration under which a query starts no other program.
var inert = []string{
	"core.fsmonitor=", // Before 2.36, git takes "false" for the name of a program.
	"core.hooksPath=" + os.DevNull,
	"log.showSignature=false",
	"protocol.allow=never",
	"status.submoduleSummary=false",
}

// emptyVariable is an environment variable from which git reads an empty value.
const emptyVariable = "DOWNSHIFT_EMPTY"

// git runs one query in the tree's root. Cleared names the settings that get an empty value, which also means false.
func (t Tree) git(ctx context.Context, cleared []string, args ...string) (string, error) {
	options := []string{"--no-pager", "--no-optional-locks"}
	for _, setting := range inert {
		options = append(options, "-c", setting)
	}
	for _, name := range cleared {
		if strings.Contains(name, "=") {
			// The option -c cannot express such a name. Before 2.31 git refuses this one, so no filter runs there either.
			options = append(options, "--config-env="+name+"="+emptyVariable)
		} else {
			options = append(options, "-c", name+"=")
		}
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = t.Root
	cmd.WaitDelay = 200 * time.Millisecond
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", emptyVariable+"=")
	out, err := cmd.Output()
	if err == nil {
		return string(out), nil
	}
	if reason := reasonOf(err); reason != "" && ctx.Err() == nil {
		return "", fmt.Errorf("git refused: %s (%w)", reason, err)
	}
	return "", fmt.Errorf("git did not answer: %w", cmp.Or(ctx.Err(), err))
}

// maxReasonWords has room for git's advice on safe.directory.
const maxReasonWords = 40

// reasonOf returns the start of what a failed git printed, on one line.
func reasonOf(err error) string {
	var exit *exec.ExitError
	if !errors.As(err, &exit) {
		return ""
	}
	words := strings.Fields(strings.TrimPrefix(string(exit.Stderr), "fatal: "))
	return strings.Join(words[:min(len(words), maxReasonWords)], " ")
}

// redirectsGit reports whether a variable could point git at another repository or change how it reads paths.
func redirectsGit(variable string) bool {
	name, _, _ := strings.Cut(variable, "=")
	switch name {
	case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH":
		return false
	}
	return strings.HasPrefix(name, "GIT_")
}

// saidNo reports whether git exited with 1, which its questions use for "no".
func saidNo(err error) bool {
	var exit *exec.ExitError
	return errors.As(err, &exit) && exit.ExitCode() == 1
}

// withoutFilters returns the settings to clear to switch off content filters, which git runs on every file that looks
// changed. Listing them costs a process, so that is only done when the repository's own files could define one.
func (t Tree) withoutFilters(ctx context.Context) ([]string, error) {
	own := strings.ToLower(Read(filepath.Join(t.commonDir(), "config")))
	if own != "" && !strings.Contains(own, "filter") && !strings.Contains(own, "include") && !strings.Contains(own, "worktreeconfig") {
		return nil, nil
	}
	out, err := t.git(ctx, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !saidNo(err) {
		return nil, err
	}
	return records(out), nil
}

// records splits what git prints with -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
