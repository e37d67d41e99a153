package setup

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/install"
	"downshift/pkg/install/choices"
	"downshift/pkg/install/hookfile"
)

const removedAll = "Removed our hooks and mods from your clients."

// Undo plans the reversal of the latest run that has not been reversed.
func Undo(r Request) (*Plan, error) {
	runs, err := readJournal(r.stateDir)
	if err != nil {
		return nil, err
	}
	p := &Plan{action: actionUndo, stateDir: r.stateDir}
	if len(runs) == 0 {
		p.results = []string{"There is no run to undo."}
		return p, nil
	}
	last := runs[len(runs)-1]
	p.undoes, p.removeDirs = &last, last.Dirs
	for _, f := range slices.Backward(last.Files) {
		format := install.FormatNamed(f.Format)
		if format == nil {
			return nil, fmt.Errorf("the run in %s was made by a newer ds-setup; undo it with that one", last.dir)
		}
		old, err := last.backup(f)
		if err != nil {
			return nil, err
		}
		now, err := readFile(f.Path)
		if err != nil {
			return nil, err
		}
		restored := old
		edited := sum(now) != f.After && sum(now) != sum(old)
		staysForLink := old == nil && now != nil && isLink(f.Path) // removing the file would break the link
		if edited || staysForLink {
			if restored, err = last.putBack(f, format, old, now); err != nil {
				return nil, err
			}
		}
		if edited {
			p.warn(f.Path + " has changed since that run, so only our part of it is put back.")
		}
		if edited && f.Setting != nil && !f.Setting.In(now) {
			p.warn(fmt.Sprintf("You have changed %q since that run, so it stays as it is.", f.Setting.Key))
		}
		p.add(change{path: f.Path, format: format, harness: f.Harness, before: now, after: restored, mode: f.Mode})
	}
	p.results = []string{"Undid the run of " + last.Time.Local().Format("2006-01-02 15:04:05") + "."}
	return p, nil
}

// putBack returns a file's present text with only that taken back which the run wrote.
func (r run) putBack(f journalFile, format hookfile.Format, old, now []byte) ([]byte, error) {
	if r.Action != actionSetting {
		part, err := format.Part(f.Path, old)
		if err != nil {
			return nil, err
		}
		if now, err = format.Merge(f.Path, now, part); err != nil {
			return nil, err
		}
	}
	if f.Setting == nil {
		return now, nil
	}
	return f.Setting.Revert(f.Path, now, old)
}

// Uninstall plans the removal of all that is ours: from the user's settings and from every project that was set
// up here, or with a scope from that alone.
func Uninstall(r Request) (*Plan, error) {
	runs, err := readJournal(r.stateDir)
	if err != nil {
		return nil, err
	}
	p := &Plan{action: actionUninstall, stateDir: r.stateDir}
	harnesses := r.harnesses
	if harnesses == nil {
		harnesses = install.Harnesses()
	}
	for _, h := range harnesses {
		files, err := h.Files(r.project, nil)
		if err != nil {
			return nil, err
		}
		p.advise(h, nil)
		p.mentionSettings(runs, h.Name())
		if !r.scoped {
			files = append(files, journalFiles(runs, h.Name(), files)...)
		}
		for _, f := range files {
			if err := p.strip(f, h.Name(), runs); err != nil {
				return nil, err
			}
		}
	}
	for _, run := range runs {
		p.removeDirs = append(p.removeDirs, run.Dirs...)
	}
	p.results = []string{"Nothing of ours is registered."}
	if len(p.changes) > 0 {
		p.results = []string{removedAll}
	}
	if kept := keptData(r); kept != nil {
		p.results = append(p.results, fmt.Sprintf("Kept in %s: %s.", r.stateDir, strings.Join(kept, ", ")))
	}
	if r.harnesses != nil {
		return p, nil // the choices still hold for the other clients
	}
	chosen, _ := choices.Read(r.stateDir) // damaged choices are forgotten like any others
	delete(chosen.Scopes, choices.Scope(r.project))
	if !r.scoped {
		clear(chosen.Scopes)
	}
	return p, p.merge(r.choicesFile(chosen), "")
}

// journalFiles lists the files that runs have changed for a client, other than the known ones.
func journalFiles(runs []run, harness string, known []hookfile.File) []hookfile.File {
	var files []hookfile.File
	for _, run := range runs {
		for _, f := range run.Files {
			same := func(k hookfile.File) bool { return k.Path == f.Path }
			format := install.FormatNamed(f.Format)
			if f.Harness == harness && format != nil && !slices.ContainsFunc(known, same) && !slices.ContainsFunc(files, same) {
				files = append(files, hookfile.File{Path: f.Path, Format: format})
			}
		}
	}
	return files
}

// strip removes our part of a file. If only we have changed the file, it gets back the bytes that it had before.
func (p *Plan) strip(f hookfile.File, harness string, runs []run) error {
	n := len(p.changes)
	if err := p.merge(f, harness); err != nil || len(p.changes) == n {
		return err
	}
	c := &p.changes[n]
	text := c.before
	for _, run := range slices.Backward(runs) {
		i := slices.IndexFunc(run.Files, func(j journalFile) bool { return j.Path == f.Path })
		if i < 0 {
			continue
		}
		if run.Files[i].Setting != nil {
			break // the older bytes lack a setting that the user asked for
		}
		old, err := run.backup(run.Files[i])
		if err != nil || run.Files[i].After != sum(text) {
			break
		}
		text = old
		if part, err := f.Format.Part(f.Path, text); err == nil && part == nil {
			if text != nil || !isLink(f.Path) {
				c.after = text
			}
			break
		}
	}
	return nil
}

func keptData(r Request) []string {
	entries, _ := os.ReadDir(r.stateDir)
	var names []string
	for _, e := range entries {
		if e.Name() != filepath.Base(choices.Path(r.stateDir)) {
			names = append(names, e.Name())
		}
	}
	return names
}
