package setup

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"downshift/pkg/install/hookfile"
)

func TestAFileThatChangedMeanwhileRollsBackTheRun(t *testing.T) {
	h := newHome(t)
	h.write(h.settings, `{"model":"opus"}`)
	late := filepath.Join(h.dir, ".codex", "hooks.json")
	h.write(late, `{}`)
	p := h.plan(Install, flags{harness: "claude-code codex"})
	if p.changes[0].path != h.settings || p.changes[len(p.changes)-1].path != late {
		t.Fatal("the edited file must be written last, so that there is something to roll back")
	}
	h.write(late, `{"hooks":{}}`)
	before := h.files()

	_, err := p.Apply()
	checkError(t, err, late+" changed while ds-setup was running", "Nothing was written")
	if after := h.files(); !maps.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
	if runs := runDirs(h.state); runs != nil {
		t.Errorf("the journal has %v", runs)
	}
}

func TestAFileThatAppearedMeanwhileIsKept(t *testing.T) {
	h := newHome(t)
	p := h.plan(Install, claudeCode)
	h.write(h.settings, `{"model":"opus"}`)
	before := h.files()
	_, err := p.Apply()
	checkError(t, err, "changed while ds-setup was running", "Nothing was written")
	if after := h.files(); !maps.Equal(after, before) {
		t.Errorf("got %v, want %v", after, before)
	}
}

func TestARollBackBringsARemovedFileBackWithItsMode(t *testing.T) {
	needPOSIX(t)
	h := newHome(t)
	first, second := filepath.Join(h.dir, "first"), filepath.Join(h.dir, "second")
	h.write(first, "old")
	h.write(second, "old")
	h.must(os.Chmod(first, 0o640))
	p := &Plan{action: actionInstall, stateDir: h.state}
	h.must(p.merge(hookfile.File{Path: first, Format: hookfile.Whole{}}, ""))
	h.must(p.merge(hookfile.File{Path: second, Format: hookfile.Whole{}, Part: []byte("new")}, ""))
	h.write(second, "edited")

	_, err := p.Apply()
	checkError(t, err, second+" changed while")
	info, err := os.Stat(first)
	h.must(err)
	if info.Mode().Perm() != 0o640 || h.read(first) != "old" {
		t.Errorf("got %q with mode %v", h.read(first), info.Mode())
	}
}

func TestApplyWritesNothingWhenItCannotFinish(t *testing.T) {
	for want, obstruct := range map[string]func(*home){
		"is read-only":         func(h *home) { h.must(os.Chmod(h.settings, 0o400)) },
		"cannot save a backup": func(h *home) { h.write(filepath.Join(h.state, "backups"), "a file") },
	} {
		t.Run(want, func(t *testing.T) {
			h := newHome(t)
			h.write(h.settings, `{}`)
			p := h.plan(Install, claudeCode)
			obstruct(h)
			before := h.files()
			_, err := p.Apply()
			checkError(t, err, want, "Nothing was written")
			if !maps.Equal(h.files(), before) {
				t.Error("something was written")
			}
		})
	}
}

func TestTwoPathsToOneFileAreOneChange(t *testing.T) {
	needPOSIX(t)
	h := newHome(t)
	file, link := filepath.Join(h.dir, "file"), filepath.Join(h.dir, "link")
	h.write(file, "old")
	h.must(os.Symlink(file, link))
	p := &Plan{action: actionInstall, stateDir: h.state}
	for _, path := range []string{link, file} {
		h.must(p.merge(hookfile.File{Path: path, Format: hookfile.Whole{}, Part: []byte("new")}, ""))
	}
	_, err := p.Apply()
	h.must(err)
	if target, _ := os.Readlink(link); target != file || h.read(file) != "new" {
		t.Errorf("the link leads to %q, and the file has %q", target, h.read(file))
	}
}

func TestApplyWaitsForTheLock(t *testing.T) {
	h := newHome(t)
	p := h.plan(Install, claudeCode)
	unlock, err := lock(h.state)
	h.must(err)
	done := make(chan error)
	go func() {
		_, err := p.Apply()
		done <- err
	}()
	select {
	case err := <-done:
		t.Fatalf("Apply did not wait: %v", err)
	case <-time.After(200 * time.Millisecond):
	}
	if h.read(h.settings) != "" {
		t.Error("the settings were written while another run held the lock")
	}
	unlock()
	h.must(<-done)
	if _, err := os.Stat(filepath.Join(h.state, "setup.lock")); err == nil {
		t.Error("the lock was left behind")
	}
}

func TestAStaleLockIsTakenOver(t *testing.T) {
	h := newHome(t)
	path := filepath.Join(h.state, "setup.lock")
	for _, age := range []time.Duration{time.Hour, -time.Hour} { // the clock may have been set back
		h.must(os.MkdirAll(path, 0o700))
		h.must(os.Chtimes(path, time.Time{}, time.Now().Add(-age)))
		unlock, err := lock(h.state)
		h.must(err)
		unlock()
	}
}
