package toolcall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/starter"
)

// A process is the client that has started this hook. No event says whether it has a terminal, or which rules
// are on its command line. It is zero where there is no /proc to read that in.
type process struct {
	pid  int
	args []string
}

func findProcess() process {
	pid, args := starter.Find()
	// Node's own options come before the script.
	at := slices.IndexFunc(args, func(arg string) bool { return strings.TrimSuffix(filepath.Base(arg), ".js") == "gemini" })
	if at < 0 {
		return process{}
	}
	return process{pid, args[at+1:]}
}

// option returns the values of a long option, which may be repeated, hold a list, or be spelt in camel case.
func (c process) option(name string) (values []string) {
	for i, arg := range c.args {
		key, value, joined := strings.Cut(arg, "=")
		if !strings.HasPrefix(key, "--") || !strings.EqualFold(strings.ReplaceAll(key, "-", ""), strings.ReplaceAll(name, "-", "")) {
			continue
		}
		if !joined && i+1 < len(c.args) {
			value = c.args[i+1]
		}
		for item := range strings.SplitSeq(value, ",") {
			values = append(values, strings.TrimSpace(item))
		}
	}
	return values
}

// flag reports whether an option is given, by its name or by its letter, which may be among others.
func (c process) flag(name, letter string) bool {
	return c.option(name) != nil || slices.ContainsFunc(c.args, func(arg string) bool {
		letters, _, _ := strings.Cut(arg, "=")
		short := strings.HasPrefix(letters, "-") && !strings.HasPrefix(letters, "--") && !strings.Contains(letters, " ")
		return short && strings.Contains(letters, letter)
	})
}

func (c process) yolo() bool {
	return c.flag("yolo", "y") || slices.Contains(c.option("approval-mode"), "yolo")
}

// interactive reports whether the client is sure to be showing its interface, by the client's own test.
func (c process) interactive() bool {
	if c.pid == 0 || c.flag("prompt", "p") || os.Getenv("CI") == "true" || os.Getenv("GITHUB_ACTIONS") == "true" {
		return false
	}
	return starter.OnTerminal(c.pid)
}
