package tidy

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// A home is a throwaway user with a temporary directory of their own.
type home struct {
	t   *testing.T
	dir string
}

func newHome(t *testing.T) home {
	h := home{t, t.TempDir()}
	for _, name := range []string{"HOME", "USERPROFILE", "GEMINI_CLI_HOME"} {
		t.Setenv(name, h.dir)
	}
	for _, name := range []string{"TMPDIR", "TMP", "CLAUDE_TMPDIR"} {
		t.Setenv(name, filepath.Join(h.dir, "tmp"))
	}
	t.Setenv("DOWNSHIFT_STATE_DIR", filepath.Join(h.dir, ".downshift"))
	return h
}

func (h home) write(name, text string, age time.Duration) {
	h.t.Helper()
	path, then := filepath.Join(h.dir, name), time.Now().Add(-age)
	for _, err := range []error{
		os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600),
		os.Chtimes(path, then, then), os.Chtimes(filepath.Dir(path), then, then),
	} {
		if err != nil {
			h.t.Fatal(err)
		}
	}
}

func (h home) checkKept(name string, want bool) {
	h.t.Helper()
	if _, err := os.Lstat(filepath.Join(h.dir, name)); (err == nil) != want {
		h.t.Errorf("%s: kept is %v, want %v", name, err == nil, want)
	}
}

func TestOnlyOldLeftoversOfOursGo(t *testing.T) {
	ours := []string{
		"tmp/ds-compact-0123456789abcdef", "tmp/ds-compact-0123456789abcdef.77", "tmp/ds-doctor123456789/file",
		".ds-doctor-987654321/redact.key", ".downshift/.ds-doctor-987654321/redact.key", ".downshift/.new-12",
		".downshift/memos/0123456789abcdef0123456789abcdef", ".gemini/tmp/project/downshift/result-9.txt",
	}
	stages := []string{"tmp/.ds-stage-4/file", ".downshift/.ds-stage-4/file", ".downshift/.ds-1a2b3c4d5e6f7"}
	others := []string{
		"tmp/ds-compact-notes", "tmp/ds-doctor", "tmp/my-ds-doctor1", ".downshift/redact.key", ".downshift/events-2001-01.jsonl",
		".gemini/tmp/project/result-9.txt", ".gemini/tmp/project/downshift/mine.txt",
		"tmp/ds-doctor2/notes", "tmp/ds-doctor20260101", "tmp/ds-compact-fedcba9876543210/notes", ".ds-doctor-1/notes",
	}
	for _, age := range []time.Duration{time.Hour, 8 * day} {
		h := newHome(t)
		for _, names := range [][]string{ours, stages, others} {
			for _, name := range names {
				h.write(name, "", age)
			}
		}
		Now()
		for _, name := range ours {
			h.checkKept(name, age < day)
		}
		for _, name := range stages {
			h.checkKept(name, false)
		}
		for _, name := range others {
			h.checkKept(name, true)
		}
	}
}

func TestNoLinkIsFollowed(t *testing.T) {
	theirs := []string{"theirs/0123456789abcdef0123456789abcdef", "theirs/result-1.txt", "theirs/downshift/result-1.txt"}
	h := newHome(t)
	for _, name := range append(theirs, ".downshift/file", ".gemini/tmp/project/file") {
		h.write(name, "", 8*day)
	}
	for _, link := range []string{".downshift/memos", ".gemini/tmp/project/downshift", ".gemini/tmp/other"} {
		if err := os.Symlink(filepath.Join(h.dir, "theirs"), filepath.Join(h.dir, link)); err != nil {
			t.Skip(err)
		}
	}
	Now()
	for _, name := range theirs {
		h.checkKept(name, true)
	}
}

func monthFile(layout string, monthsAgo int) string {
	now := time.Now().UTC()
	return ".downshift/" + now.AddDate(0, -monthsAgo, 1-now.Day()).Format(layout)
}

func TestKeepMonths(t *testing.T) {
	const events, requests, all = "events-2006-01.jsonl", "requests-2006-01.txt", 14
	for settings, oldestKept := range map[string]int{
		`{}`: all, `{"log": {"keep_months": 0}}`: all, `{"log": {"keep_months": -1}}`: all, `{"log": {"keep_months": 1}`: all,
		`{"log": {"keep_months": 1}}`: 1, `{"log": {"keep_months": 12}}`: 12,
	} {
		t.Run(settings, func(t *testing.T) {
			h := newHome(t)
			h.write(".downshift/config.json", settings, 0)
			h.write(".downshift/events-2001-01-copy.jsonl", "", 0)
			for ago := range all {
				h.write(monthFile(events, ago), "", 0)
				h.write(monthFile(requests, ago), "", 0)
			}
			Now()
			h.checkKept(".downshift/events-2001-01-copy.jsonl", true)
			for ago := range all {
				h.checkKept(monthFile(events, ago), ago <= oldestKept)
				h.checkKept(monthFile(requests, ago), ago <= max(oldestKept, 2))
			}
		})
	}
}

func TestDailyWorksOnceADay(t *testing.T) {
	const draft = ".downshift/.new-1"
	h := newHome(t)
	Daily()
	h.checkKept(".downshift", false)
	for _, keptByThisCall := range []bool{false, true} {
		h.write(draft, "", 2*day)
		Daily()
		h.checkKept(draft, keptByThisCall)
	}
	h.write(".downshift/"+stampName, "", 2*day)
	Daily()
	h.checkKept(draft, false)
}
