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
	"strconv"
	"strings"
	"time"
)

// inert is the git configuration under which a query starts no other program.
var inert = []string{
	"core.fsmonitor=false",
	"core.hooksPath=" + os.DevNull,
	"log.showSignature=false",
	"protocol.allow=never",
	"status.submoduleSummary=false",
}

// git runs one query in the tree's root. Each setting is NAME=VALUE.
func (t Tree) git(ctx context.Context, settings []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"--no-pager", "--no-optional-locks"}, args...)...)
	cmd.Dir = t.Root
	cmd.WaitDelay = 200 * time.Millisecond
	cmd.Env = append(slices.DeleteFunc(os.Environ(), redirectsGit), "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0")
	settings = append(settings, inert...)
	cmd.Env = append(cmd.Env, "GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	for i, setting := range settings {
		// The settings go in the environment, because a filter's name may hold "=", which -c cannot express.
		at := strings.LastIndexByte(setting, '=')
		n := strconv.Itoa(i)
		cmd.Env = append(cmd.Env, "GIT_CONFIG_KEY_"+n+"="+setting[:at], "GIT_CONFIG_VALUE_"+n+"="+setting[at+1:])
	}
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git did not answer: %w", cmp.Or(ctx.Err(), err))
	}
	return string(out), nil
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

// withoutFilters returns settings that switch off content filters, which git runs on every file that looks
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
	var settings []string
	for _, name := range records(out) {
		if strings.HasSuffix(name, ".required") {
			settings = append(settings, name+"=false")
		} else {
			settings = append(settings, name+"=")
		}
	}
	return settings, nil
}

// records splits what git prints with -z.
func records(out string) []string {
	return strings.FieldsFunc(out, func(r rune) bool { return r == 0 })
}
