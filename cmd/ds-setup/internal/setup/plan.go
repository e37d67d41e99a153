package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

const (
	actionInstall   = "install"
	actionUninstall = "uninstall"
	actionUndo      = "undo"
	actionSetting   = "setting" // a run that wrote a setting of the user's, and nothing of ours
)

// Plan is a set of changes that have been worked out and not yet made.
type Plan struct {
	action   string
	stateDir string
	changes  []change
	// removeDirs are directories that earlier runs created. They go if they are left empty.
	removeDirs []string
	undoes     *run
	// programs are the tools that each client has after the run, by the client's name.
	programs map[string]tools.Programs
	// skipped are the changes that are not made, because each of the skippedClients has a read-only file.
	skipped        []change
	skippedClients []string

	results, warnings []string
}

// A change is a file's text before and after. Nil text is no file.
type change struct {
	path          string
	format        hookfile.Format
	harness       string
	before, after []byte
	mode          fs.FileMode       // for a file that is brought back; 0 otherwise
	setting       *hookfile.Setting // a setting of the user's that the change writes
}

// isOwnFile reports whether all of a client's file is ours, as a mod is.
func (c change) isOwnFile() bool {
	return c.harness != "" && c.format.Name() == (hookfile.Whole{}).Name()
}

func sameText(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (p *Plan) add(c change) {
	// A settings file that we created may since have been moved and linked to. Removing it would break the link.
	if isLink(c.path) && c.after == nil && c.before != nil {
		c.after, _ = c.format.Merge(c.path, c.before, nil)
	}
	if p.changeOf(c.path) < 0 && !sameText(c.before, c.after) {
		p.changes = append(p.changes, c)
	}
}

// changeOf returns the index of a file's change, or -1. Two scopes can lead to one file, as in the home directory or
// through a link.
func (p *Plan) changeOf(path string) int {
	target := atomicfile.Resolve(path)
	return slices.IndexFunc(p.changes, func(c change) bool { return atomicfile.Resolve(c.path) == target })
}

func (p *Plan) warn(text string) {
	if !slices.Contains(p.warnings, text) {
		p.warnings = append(p.warnings, text)
	}
}

// merge plans to give a file exactly the part that it should have.
func (p *Plan) merge(f hookfile.File, harness string) error {
	before, err := readFile(f.Path)
	if err != nil {
		return err
	}
	after, err := f.Format.Merge(f.Path, before, f.Part)
	if err != nil {
		return fmt.Errorf("%w; fix the file and run ds-setup again", err)
	}
	if inspector, ok := f.Format.(hookfile.Inspector); ok {
		for _, warning := range inspector.Warnings(f.Path, after) {
			p.warn(warning)
		}
	}
	p.add(change{path: f.Path, format: f.Format, harness: harness, before: before, after: after})
	return nil
}

// Apply makes all of the changes or none, and returns the directory of their backup.
func (p *Plan) Apply() (backup string, err error) {
	tidyAfterLastRun(p.stateDir)
	if len(p.changes) > 0 {
		unlock, err := lock(p.stateDir)
		if err != nil {
			return "", NothingWritten(err)
		}
		defer unlock()
	}
	for _, c := range p.changes {
		if IsReadOnly(c.path) {
			const format = "%s is read-only; make it writable, or make the changes that --dry-run --full shows by hand"
			return "", NothingWritten(fmt.Errorf(format, withTarget(c.path)))
		}
	}
	if len(p.changes) > 0 {
		// The journal is written first, so that a run that is killed halfway can still be undone.
		r, err := p.record()
		if err != nil {
			return "", NothingWritten(fmt.Errorf("cannot save a backup: %w", err))
		}
		if err := p.write(r); err != nil {
			return "", err
		}
		backup = r.dir
	}
	removeEmpty(p.removeDirs)
	if p.undoes != nil {
		return backup, p.undoes.markUndone()
	}
	return backup, nil
}

func (p *Plan) write(r run) error {
	for i, c := range p.changes {
		err := p.replace(c, c.before, c.after)
		if err == nil {
			continue
		}
		var stuck error
		for j, done := range slices.Backward(p.changes[:i]) {
			done.mode = r.Files[j].Mode
			stuck = errors.Join(stuck, p.replace(done, done.after, done.before))
		}
		if stuck != nil {
			return fmt.Errorf("%w\nSome changes could not be taken back (%w); the old files are in %s", err, stuck, r.dir)
		}
		removeEmpty(r.Dirs)
		return errors.Join(NothingWritten(err), os.RemoveAll(r.dir))
	}
	return nil
}

// replace changes a file's text, unless someone else has changed it since it was read.
func (p *Plan) replace(c change, from, to []byte) error {
	now, err := readFile(c.path)
	if err != nil {
		return err
	}
	if !sameText(now, from) {
		return fmt.Errorf("%s changed while ds-setup was running; run it again", c.path)
	}
	if c.mode == 0 && strings.HasPrefix(c.path, p.stateDir+string(os.PathSeparator)) {
		c.mode = 0o600
	}
	if err := atomicfile.Write(c.path, to, c.mode); err != nil {
		return err
	}
	if to == nil && c.isOwnFile() {
		p.removeDirs = append(p.removeDirs, ownDirs(c.path)...)
	}
	return nil
}
