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
	dir, err := configfile.StateDir()
	if err != nil {
		return nil, err
	}
	script, err := filepath.Abs(filepath.Join(dir, "shell-prefix"))
	switch {
	case err != nil:
		return nil, err
	case runtime.GOOS == "windows":
		return nil, errors.New("the client's shell prefix is not used on Windows")
	case strings.Contains(script, " -") || strings.Contains(e.Call+program, "\n") || e.Call == "":
		return nil, errors.New("the client would take a part of the state directory's path for a flag")
	case sandboxHides(e, script):
		return nil, errors.New("the client's sandbox cannot read the state directory")
	}
	if err := writeScript(dir, script); err != nil {
		return nil, err
	}
	order := []string{e.Call, evalOf(original), "eval " + shell.Quote(line), program}
	return &hook.Substitution{Prefix: script, Order: strings.Join(order, "\n")}, nil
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

// sandboxHides reports whether a sandboxed command may be unable to read a file. It looks only at the part of each denied
// path that comes before a wildcard.
func sandboxHides(e hook.Event, file string) bool {
	layers, _ := claude.SettingsFor(e)
	sandboxed := false
	var denied []string
	for _, layer := range layers {
		sandboxed = sandboxed || jsonfile.At(layer.Object, "sandbox", "enabled").True()
		denied = append(denied, jsonfile.Strings(jsonfile.At(layer.Object, "sandbox", "filesystem", "denyRead"))...)
		for _, rule := range jsonfile.Strings(layer.Rules("deny")) {
			if path, ok := strings.CutPrefix(rule, "Read("); ok {
				denied = append(denied, strings.TrimSuffix(path, ")"))
			}
		}
	}
	return sandboxed && slices.ContainsFunc(denied, func(pattern string) bool {
		fixed, _, _ := strings.Cut(pattern, "*")
		if fixed == "~" {
			fixed = "~/"
		}
		return strings.HasPrefix(file, paths.FromDir(e.Dir, fixed))
	})
}
