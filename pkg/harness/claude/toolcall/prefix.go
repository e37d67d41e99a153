package toolcall

import (
	"bytes"
	_ "embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/jsonfile"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
)

// The client runs a permitted command through the program that CLAUDE_CODE_SHELL_PREFIX names. ds-compact's mod sets that
// variable, and is the only one of ours that may: it is one for the whole process.

//go:embed prefix.sh
var prefixScript []byte

// orderVariable is where the mod lists the orders for the script.
const orderVariable = "DOWNSHIFT_WRAP"

// substitute implements [hook.Shell.Substitute] for a line without quotes or newlines.
func substitute(e hook.Event, original, line, program string) (*hook.Substitution, error) {
	script, err := PrefixScript(e)
	if err != nil {
		return nil, err
	}
	if strings.Contains(e.Call+program, "\n") || e.Call == "" {
		return nil, errors.New("the call's id and this program's path must each be one line")
	}
	if err := writeScript(filepath.Dir(script), script); err != nil {
		return nil, err
	}
	order := []string{e.Call, evalOf(original), evalOf(line), program}
	return &hook.Substitution{Prefix: script, Order: strings.Join(order, "\n")}, nil
}

// PrefixScript returns where the script belongs, or why the client cannot run a call through it. It writes nothing.
func PrefixScript(e hook.Event) (string, error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return "", err
	}
	script, err := filepath.Abs(filepath.Join(dir, "shell-prefix"))
	switch {
	case err != nil:
		return "", err
	case runtime.GOOS == "windows":
		return "", errors.New("the client's shell prefix is not used on Windows")
	case strings.Contains(script, " -"):
		return "", errors.New("the client would take a part of the state directory's path for a flag")
	case os.Getenv("SHELLOPTS")+os.Getenv("BASHOPTS") != "":
		return "", errors.New("the script's own options would take the place of those in SHELLOPTS and BASHOPTS")
	case sandboxHides(e, script):
		return "", errors.New("the client's sandbox cannot read the state directory")
	}
	return script, nil
}

// evalOf returns a command as it stands in the client's line.
func evalOf(command string) string { return "eval " + shell.Quote(command) }

// substituted reports whether the mod has ordered the wrapping of this very command. A user's hook may have replaced it since.
func substituted(e hook.Event, command string) bool {
	return strings.Contains("\n"+os.Getenv(orderVariable), "\n"+e.Call+"\n"+evalOf(command)+"\n")
}

// writeScript makes sure that the script is there, is ours and can be run. One that could not would fail every command.
func writeScript(stateDir, path string) error {
	// Some versions of dash drop variables with names like "a.b". With -p, bash does not read the file that BASH_ENV names.
	first := "#!/bin/sh\n"
	if _, err := exec.LookPath("/bin/bash"); err == nil {
		first = "#!/bin/bash -p\n"
	}
	text := slices.Concat([]byte(first), prefixScript)
	if present, _ := smallfile.Head(path, len(text)+1); !bytes.Equal(present, text) {
		if err := configfile.MakeStateDir(stateDir); err != nil {
			return err
		}
		if err := atomicfile.Write(path, text, 0o700); err != nil {
			return err
		}
	}
	_, err := exec.LookPath(path) // it also fails on a disk that is mounted "noexec"
	return err
}

// knownFilesystemKeys are the keys of "sandbox.filesystem" whose effect on reading sandboxHides knows.
var knownFilesystemKeys = []string{"denyRead", "allowRead", "denyWrite", "allowWrite", "allowManagedReadPathsOnly", "disabled"}

// sandboxHides reports whether a sandboxed command may be unable to read a file. A wrong "no" would fail the command, so
// in doubt it says yes.
func sandboxHides(e hook.Event, file string) bool {
	layers, _ := claude.SettingsFor(e)
	sandboxed, inDoubt := false, false
	var denied []string
	for _, layer := range layers {
		sandbox := layer.Get("sandbox").Object()
		sandboxed = sandboxed || sandbox.Get("enabled").True()
		inDoubt = inDoubt || jsonfile.At(layer.Object, "permissions", "blockReadsOutsideWorkingDirectories").True()
		for _, member := range sandbox.Get("filesystem").Object() {
			inDoubt = inDoubt || !slices.Contains(knownFilesystemKeys, member.Key.Text())
		}
		denied = append(denied, jsonfile.Strings(jsonfile.At(sandbox, "filesystem", "denyRead"))...)
		for credential := range jsonfile.At(sandbox, "credentials", "files").Elements() {
			denied = append(denied, credential.Object().Get("path").Text())
		}
		for _, rule := range jsonfile.Strings(layer.Rules("deny")) {
			if path, ok := strings.CutPrefix(rule, "Read("); ok {
				denied = append(denied, strings.TrimSuffix(path, ")"))
			}
		}
	}
	covers := func(pattern string) bool { return mayCover(pattern, e.Dir, file) }
	return sandboxed && (inDoubt || slices.ContainsFunc(denied, covers))
}

// mayCover reports whether a denied path may stand for a file or a folder above it. Where such a path starts depends on
// the settings file that has it, which a mod cannot tell. So it is tried from the user's settings, and from dir upwards.
func mayCover(pattern, dir, file string) bool {
	if i := strings.IndexAny(pattern, "[{"); i >= 0 {
		pattern = pattern[:i] + "*"
	}
	pattern = strings.NewReplacer("**/", "*", "?", "*").Replace(pattern)
	starts := []string{claude.Dir(), "/"}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		starts = append(starts, dir)
	}
	if rest, ok := strings.CutPrefix(pattern, "~"); ok {
		starts, pattern = []string{paths.UnderHome()}, rest
	}
	// The sandbox hides what a link points to.
	realFile := followLinks(file)
	return slices.ContainsFunc(starts, func(start string) bool {
		path := filepath.Join(start, pattern)
		return isWithin(path, file) || isWithin(followLinks(path), realFile)
	})
}

func isWithin(pattern, file string) bool {
	return shell.Match(pattern, file) || shell.Match(filepath.Join(pattern, "*"), file)
}

// followLinks resolves the links in as much of a path as exists.
func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(followLinks(parent), filepath.Base(path))
	}
	return path
}
