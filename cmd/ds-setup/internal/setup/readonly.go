package setup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"downshift/pkg/atomicfile"
	"downshift/pkg/smallfile"
)

// IsReadOnly reports whether a file cannot be written, or is marked so. A rename would replace a marked file all the same.
func IsReadOnly(path string) bool {
	target := atomicfile.Resolve(path)
	info, err := os.Stat(target)
	if err != nil {
		topmost := slices.Concat([]string{target}, missingDirs(target))
		return !smallfile.Writable(filepath.Dir(topmost[len(topmost)-1]))
	}
	if info.Mode().Perm()&0o222 == 0 {
		return true
	}
	if smallfile.Writable(target) {
		return false
	}
	// Another user's file can still be replaced by a rename, unless it is mounted read-only.
	f, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err == nil {
		_ = f.Close()
	}
	return errors.Is(err, syscall.EROFS) || !smallfile.Writable(filepath.Dir(target))
}

// SkipReadOnly takes each client that has a read-only file out of the plan. All of its changes go, because a mod
// without its hooks would be half a registration. An undo stays whole, because the journal marks only whole runs as undone.
func (p *Plan) SkipReadOnly() {
	if p.action == actionUndo {
		return
	}
	for _, c := range p.changes {
		if c.harness != "" && IsReadOnly(c.path) && !slices.Contains(p.skippedClients, c.harness) {
			p.skippedClients = append(p.skippedClients, c.harness)
		}
	}
	if p.skippedClients == nil {
		return
	}
	all := p.changes
	p.changes = nil
	for _, c := range all {
		if slices.Contains(p.skippedClients, c.harness) {
			p.skipped = append(p.skipped, c)
		} else {
			p.changes = append(p.changes, c)
		}
	}
	if !slices.ContainsFunc(p.changes, func(c change) bool { return c.harness != "" }) {
		p.changes = nil // The choices alone would be a run that did nothing.
	}
	for _, client := range p.skippedClients {
		delete(p.programs, client)
		p.results = slices.DeleteFunc(p.results, func(result string) bool {
			return result == removedAll || strings.HasPrefix(result, client+": ")
		})
		p.results = append(p.results, client+": left as it is, because a file is read-only")
	}
}

// Unfinished returns an error if a client was skipped.
func (p *Plan) Unfinished() error {
	if p.skippedClients == nil {
		return nil
	}
	const format = "nothing was changed for %s; make the changes above or the files writable, then run this command again for the rest"
	return fmt.Errorf(format, strings.Join(p.skippedClients, ", "))
}

// printByHand says what the user must do to each read-only file.
func (p *Plan) printByHand(w io.Writer) {
	for _, c := range p.skipped {
		if !IsReadOnly(c.path) {
			continue
		}
		fmt.Fprintf(w, "%s is read-only. ", withTarget(c.path))
		if c.after == nil {
			fmt.Fprintln(w, "Remove it.")
		} else if c.isOwnFile() {
			fmt.Fprintln(w, "Give it the text that --dry-run --full shows.")
		} else if lines := c.addedLines(); lines != "" {
			fmt.Fprintf(w, "Add these lines to it, or to what generates it:\n%s\n", lines)
		} else {
			fmt.Fprintln(w, "Make this change to it, or to what generates it:")
			c.printDiff(w)
		}
	}
}

func withTarget(path string) string {
	if isLink(path) {
		return path + " -> " + atomicfile.Resolve(path)
	}
	return path
}

// addedLines returns a file that has only our part. It is "" if the change does more than add that part.
func (c change) addedLines() string {
	old, oldErr := c.format.Part(c.path, c.before)
	part, partErr := c.format.Part(c.path, c.after)
	alone, mergeErr := c.format.Merge(c.path, nil, part)
	if old != nil || c.setting != nil || errors.Join(oldErr, partErr, mergeErr) != nil {
		return ""
	}
	return strings.TrimSpace(string(alone))
}
