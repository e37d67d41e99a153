package setup

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"downshift/pkg/atomicfile"
	"downshift/pkg/install/hookfile"
)

// The journal is backups/TIME-NUMBER/ in the state directory: for each run its record, and the files as they were.
// The record is a [run]. An undo renames the record of the run that it reverses. What --with and --without have said
// is kept apart, in the setup.json of package choices.
const (
	journalVersion = 1
	recordName     = "run.json"
	undoneName     = "run.undone.json"
)

// A run is the content of run.json, which is a released format. Only a run that changes something has one.
type run struct {
	V    int       `json:"v"`
	Time time.Time `json:"time"`
	// Action is "install", "uninstall", "undo", or "setting" for --cache-ttl alone.
	Action string        `json:"action"`
	Files  []journalFile `json:"files"`
	// Dirs are the directories that the run created. An undo removes those that are empty.
	Dirs []string `json:"created_dirs,omitempty"`

	dir string
}

// A journalFile is one file that a run changed.
type journalFile struct {
	Path string `json:"path"`
	// Format names the hookfile.Format that finds our part of the file.
	Format string `json:"format"`
	// Harness is the client whose file it is.
	Harness string `json:"harness,omitempty"`
	// Backup names the copy of the old file in the run's folder, and Mode is its old mode. A new file has neither.
	Backup string      `json:"backup,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	// After is the hash of the new text. It is empty when the run removed the file.
	After string `json:"sha256_after,omitempty"`
	// Setting is the key and value of a setting of the user's that the run wrote, as --cache-ttl does.
	Setting *hookfile.Setting `json:"setting,omitempty"`
}

func sum(text []byte) string {
	if text == nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// runNumber orders the runs, which the clock cannot be trusted to do.
func runNumber(dir string) int {
	n, _ := strconv.Atoi(dir[strings.LastIndexByte(dir, '-')+1:])
	return n
}

func runDirs(stateDir string) []string {
	root := filepath.Join(stateDir, "backups")
	entries, _ := os.ReadDir(root)
	var dirs []string
	for _, e := range entries {
		dirs = append(dirs, filepath.Join(root, e.Name()))
	}
	slices.SortStableFunc(dirs, func(a, b string) int { return runNumber(a) - runNumber(b) })
	return dirs
}

// readJournal returns the runs that can still be undone, oldest first.
func readJournal(stateDir string) ([]run, error) {
	var runs []run
	for _, dir := range runDirs(stateDir) {
		text, err := readFile(filepath.Join(dir, recordName))
		r := run{dir: dir}
		if err == nil && text != nil {
			err = json.Unmarshal(text, &r)
		}
		switch {
		case err != nil:
			return nil, fmt.Errorf("the record in %s cannot be read (%w); move that folder away to go on without it", dir, err)
		case r.V > journalVersion:
			return nil, fmt.Errorf("the run in %s was made by a newer ds-setup; use that one", dir)
		case text != nil && r.Action != actionUndo:
			runs = append(runs, r)
		}
	}
	return runs, nil
}

// tidyAfterLastRun removes the temporary files that the last run has left, if it was killed.
func tidyAfterLastRun(stateDir string) {
	dirs := runDirs(stateDir)
	if len(dirs) == 0 {
		return
	}
	record := filepath.Join(dirs[len(dirs)-1], recordName)
	atomicfile.Tidy(record)
	var last run
	text, _ := readFile(record)
	_ = json.Unmarshal(text, &last) // a run without a record has changed no file
	for _, f := range last.Files {
		atomicfile.Tidy(f.Path)
	}
}

// record saves the plan's files as they are, and what it is about to do to them.
func (p *Plan) record() (run, error) {
	number := 1
	if dirs := runDirs(p.stateDir); dirs != nil {
		number += runNumber(dirs[len(dirs)-1])
	}
	r := run{V: journalVersion, Time: time.Now().UTC().Truncate(time.Second), Action: p.action}
	r.dir = filepath.Join(p.stateDir, "backups", fmt.Sprintf("%s-%d", r.Time.Format("20060102T150405Z"), number))
	if err := os.MkdirAll(filepath.Dir(r.dir), 0o700); err != nil {
		return r, err
	}
	if err := os.Mkdir(r.dir, 0o700); err != nil {
		return r, err
	}
	for i, c := range p.changes {
		f := journalFile{Path: c.path, Format: c.format.Name(), Harness: c.harness, After: sum(c.after), Setting: c.setting}
		if info, err := os.Stat(c.path); err == nil && c.before != nil {
			f.Backup, f.Mode = fmt.Sprintf("%d-%s", i+1, filepath.Base(c.path)), info.Mode().Perm()
			if err := atomicfile.Write(filepath.Join(r.dir, f.Backup), c.before, 0o600); err != nil {
				return r, err
			}
		}
		r.Files = append(r.Files, f)
		r.Dirs = append(r.Dirs, missingDirs(c.path)...)
	}
	r.Dirs = slices.Compact(slices.Sorted(slices.Values(r.Dirs)))
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return r, err
	}
	return r, atomicfile.Write(filepath.Join(r.dir, recordName), append(text, '\n'), 0o600)
}

// backup returns a file's text from before the run.
func (r run) backup(f journalFile) ([]byte, error) {
	if f.Backup == "" {
		return nil, nil
	}
	text, err := os.ReadFile(filepath.Join(r.dir, filepath.Base(f.Backup)))
	if err != nil {
		return nil, fmt.Errorf("the backup of %s is gone (%w); ds-setup --uninstall works without it", f.Path, err)
	}
	return text, nil
}

func (r run) markUndone() error {
	return os.Rename(filepath.Join(r.dir, recordName), filepath.Join(r.dir, undoneName))
}
