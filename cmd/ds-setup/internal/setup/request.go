// Package setup plans and makes ds-setup's changes.
//
// [Install], [SetCacheTTL], [Undo] and [Uninstall] only read, and return a [Plan]. [Plan.Apply] is the one place that
// writes.
package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/config/configfile"
	"downshift/pkg/install"
	"downshift/pkg/tools"
)

// Request is what the user asked for.
type Request struct {
	with, without []tools.Tool
	harnesses     []install.Harness // nil when none was named
	scoped        bool              // a scope was named
	project       string            // empty for the user's own settings
	stateDir      string
	cacheTTL      string
}

// NewRequest checks the names given on the command line.
func NewRequest(with, without, harnesses []string, scope string) (r Request, err error) {
	toolName := func(t tools.Tool) string { return string(t) }
	if r.with, err = pick("--with", with, tools.All(), toolName); err != nil {
		return r, err
	}
	if r.without, err = pick("--without", without, tools.All(), toolName); err != nil {
		return r, err
	}
	for _, tool := range r.with {
		if slices.Contains(r.without, tool) {
			return r, fmt.Errorf("%s is in both --with and --without", tool)
		}
	}
	if r.harnesses, err = pick("--harness", harnesses, install.Harnesses(), install.Harness.Name); err != nil {
		return r, err
	}
	r.scoped = scope != ""
	switch strings.ToLower(scope) {
	case "", "user":
	case "project":
		if r.project, err = os.Getwd(); err != nil {
			return r, err
		}
	default:
		return r, fmt.Errorf("unknown --scope %q; use user or project", scope)
	}
	if r.stateDir, err = configfile.StateDir(); err != nil {
		return r, err
	}
	r.stateDir, err = filepath.Abs(r.stateDir)
	return r, err
}

// clients returns the clients that were named, or else those that are installed.
func (r Request) clients() []install.Harness {
	if r.harnesses != nil {
		return slices.Clone(r.harnesses)
	}
	return slices.DeleteFunc(install.Harnesses(), func(h install.Harness) bool { return !h.Present() })
}

// clientsWhere returns the names of all clients that pass a test, whether or not they are installed.
func clientsWhere(test func(install.Harness) bool) (names []string) {
	for _, h := range install.Harnesses() {
		if test(h) {
			names = append(names, h.Name())
		}
	}
	return names
}

func pick[T comparable](flag string, names []string, known []T, nameOf func(T) string) ([]T, error) {
	var all []string
	for _, k := range known {
		all = append(all, nameOf(k))
	}
	var picked []T
	for _, name := range names {
		i := slices.Index(all, strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "ds-"))
		if i < 0 {
			return nil, fmt.Errorf("%s does not know %q; use any of: %s", flag, name, strings.Join(all, ", "))
		}
		if !slices.Contains(picked, known[i]) {
			picked = append(picked, known[i])
		}
	}
	return picked, nil
}

// NothingWritten adds the reassurance that belongs with an error from planning.
func NothingWritten(err error) error {
	return fmt.Errorf("%w\nNothing was written", err)
}
