package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

const day = 24 * time.Hour

var roomy = Limits{Keep: 7 * day, MaxBytes: 1 << 30}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// home gives a test its own state directory, and returns the store's path in it.
func home(t *testing.T) string {
	t.Setenv("DOWNSHIFT_STATE_DIR", filepath.Join(t.TempDir(), "state #1 100%"))
	path, err := Path()
	check(t, err)
	return path
}

func opened(t *testing.T, open func() (*Store, error)) *Store {
	t.Helper()
	s, err := open()
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func put(t *testing.T, s *Store, o Origin, data []byte) Entry {
	t.Helper()
	e, err := s.Put(t.Context(), o, data, roomy)
	check(t, err)
	return e
}

func noise(seed uint64, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8)}).Read(data)
	return data
}

func wantText(t *testing.T, s *Store, handle string, want []byte) {
	t.Helper()
	if _, got, err := s.Get(handle); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s: %d bytes, want %d: %v", handle, len(got), len(want), err)
	}
}

func wantGone[E error](t *testing.T, s *Store, handle string) E {
	t.Helper()
	_, _, err := s.Get(handle)
	gone, ok := errors.AsType[E](err)
	if !ok {
		t.Errorf("%s: %v, want a %T", handle, err, gone)
	}
	return gone
}

func wantCause(t *testing.T, err error, cause, fix string) {
	t.Helper()
	if Cause(err) != cause || !strings.Contains(err.Error(), fix) {
		t.Errorf("%s: %v; want %s and %q", Cause(err), err, cause, fix)
	}
}

// onDisk returns all the files of a store, end to end. Reading them drops this process's locks on them.
func onDisk(t *testing.T, path string) (all []byte) {
	files, err := os.ReadDir(filepath.Dir(path))
	check(t, err)
	for _, file := range files {
		if runtime.GOOS == "windows" && strings.HasSuffix(file.Name(), "-shm") {
			continue // locked
		}
		data, err := os.ReadFile(filepath.Join(filepath.Dir(path), file.Name()))
		check(t, err)
		all = append(all, data...)
	}
	return all
}

func TestRoundTrip(t *testing.T) {
	home(t)
	s := opened(t, Open)
	for text, lines := range map[string]int64{"": 0, "a": 1, "a\n": 1, "\ufeffa\r\n\x00\xff\nb": 3, strings.Repeat("x", 2*chunkSize): 1} {
		e := put(t, s, Origin{Source: "'); DROP TABLE entries; --\x00\n" + strings.Repeat("é", 500)}, []byte(text))
		wantText(t, s, e.Handle, []byte(text))
		if e.Lines != lines || len(e.Source) > sourceLimit+3 || strings.Contains(e.Source, "\n") {
			t.Errorf("%.20q: %+v", text, e)
		}
	}
}

func TestPitfallOverwrittenOutput(t *testing.T) {
	home(t)
	s, long := opened(t, Open), strings.Repeat("x", 2*sourceLimit)
	first := put(t, s, Origin{Project: "/a", Source: long}, []byte("first"))
	for _, o := range []Origin{{Project: "/b", Source: long}, {Project: "/a", Source: long + "y"}, {}, {}} {
		if e := put(t, s, o, []byte("other")); e.Supersedes != "" {
			t.Errorf("%+v supersedes %s", o, e.Supersedes)
		}
	}
	second := put(t, s, Origin{Project: "/a", Source: long}, []byte("second"))
	if second.Supersedes != first.Handle {
		t.Errorf("%+v", second)
	}
	wantText(t, s, first.Handle, []byte("first"))
	wantText(t, s, second.Handle, []byte("second"))
}

func TestPitfallDanglingHandle(t *testing.T) {
	home(t)
	s, now := opened(t, Open), time.Now()
	s.now = func() time.Time { return now }
	used, idle := put(t, s, Origin{}, []byte("used")), put(t, s, Origin{Source: "make logs"}, []byte("idle"))
	wantText(t, opened(t, OpenReadOnly), idle.Handle, []byte("idle")) // committed, though the writer is still open

	now = now.Add(6 * day)
	check(t, s.Touch(used.Handle, "ds_unknown"))
	now = now.Add(2 * day)
	check(t, s.Prune(t.Context(), roomy))
	wantText(t, s, used.Handle, []byte("used"))
	if err := wantGone[ExpiredError](t, s, idle.Handle); !strings.Contains(err.Error(), "make logs") {
		t.Error(err)
	}
	_ = wantGone[UnknownError](t, s, "ds_unknown")

	now = now.Add(remembered + day)
	check(t, s.Prune(t.Context(), roomy))
	_ = wantGone[UnknownError](t, s, idle.Handle)
}

func TestPitfallGrowth(t *testing.T) {
	path := home(t)
	s, limits, text := opened(t, Open), Limits{Keep: day, MaxBytes: 1 << 20}, noise(1, 200_000)
	var handles []string
	for range 12 {
		e, err := s.Put(t.Context(), Origin{}, text, limits)
		check(t, err)
		handles = append(handles, e.Handle)
		check(t, s.Touch(handles[0]))
	}
	wantText(t, s, handles[0], text)
	wantText(t, s, handles[11], text)
	_ = wantGone[ExpiredError](t, s, handles[1])

	_, err := s.Put(t.Context(), Origin{}, noise(2, 1<<20), limits)
	wantCause(t, err, "full", "max_mb")
	wantText(t, s, handles[11], text) // nothing was evicted in vain

	check(t, s.Close())
	if size := len(onDisk(t, path)); size > 1<<20 {
		t.Errorf("%d bytes under a cap of 1 MiB", size)
	}
	s = opened(t, Open)
	check(t, s.Prune(t.Context(), Limits{Keep: day, MaxBytes: 300_000}))
	if size := len(onDisk(t, path)); size > 300_000 {
		t.Errorf("%d bytes after the cap was lowered", size)
	}
}

func TestPitfallGrowthNeverUnlinksAStoreInUse(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the system itself refuses")
	}
	path := home(t)
	s := opened(t, Open)
	e := put(t, s, Origin{}, []byte("kept"))
	wantCause(t, reset(0), "locked", "try again")
	check(t, s.Close())

	foreign, err := sql.Open("sqlite", path)
	check(t, err)
	_, err = foreign.Exec("SELECT count(*) FROM entries")
	check(t, err)
	wantCause(t, reset(0), "locked", "try again")
	check(t, foreign.Close())
	wantText(t, opened(t, OpenReadOnly), e.Handle, []byte("kept"))
}

func TestPitfallExposedSecrets(t *testing.T) {
	for name, remove := range map[string]func(*Store, Entry) error{
		"purge":   func(s *Store, e Entry) error { return s.Delete(t.Context(), e.Handle) },
		"cleared": func(s *Store, _ Entry) error { return s.DeleteSession(t.Context(), "mine") },
		"all":     func(s *Store, _ Entry) error { return errors.Join(s.Close(), Reset()) },
	} {
		for _, copies := range []int{1, 100_000} {
			path := home(t)
			s := opened(t, Open)
			put(t, s, Origin{}, noise(1, 5000))
			e := put(t, s, Origin{Session: "mine", Source: "login hunter2"}, bytes.Repeat([]byte("hunter2\n"), copies))
			put(t, s, Origin{}, noise(2, 300_000))
			for file, want := range map[string]os.FileMode{filepath.Dir(path): 0o700, path: 0o600, path + "-wal": 0o600, path + "-shm": 0o600} {
				info, err := os.Stat(file)
				check(t, err)
				if info.Mode().Perm() != want && runtime.GOOS != "windows" {
					t.Errorf("%s has mode %v", file, info.Mode())
				}
			}
			check(t, remove(s, e))
			if disk := onDisk(t, path); bytes.Contains(disk, []byte("hunter2")) || len(disk) > 400_000 {
				t.Errorf("%s, %d copies: the text or its space lingers in %d bytes", name, copies, len(disk))
			}
		}
	}
}

func TestPitfallLockedStore(t *testing.T) {
	home(t)
	holder, s := opened(t, Open), opened(t, Open)
	e := put(t, s, Origin{}, []byte("before"))
	check(t, holder.exec("BEGIN EXCLUSIVE"))
	s.lockWait = 0
	_, err := s.Put(context.Background(), Origin{}, []byte("during"), roomy)
	wantCause(t, err, "locked", "try again")
	wantText(t, opened(t, OpenReadOnly), e.Handle, []byte("before"))
}

func TestPitfallFullStore(t *testing.T) {
	home(t)
	s := opened(t, Open)
	e := put(t, s, Origin{}, []byte("before"))
	check(t, s.exec("PRAGMA max_page_count = 100"))
	_, err := s.Put(t.Context(), Origin{}, noise(1, 1<<20), roomy)
	wantCause(t, err, "full", "free the disk")
	wantText(t, s, e.Handle, []byte("before"))
	wantSound(t, s)
}

// wantSound checks the file, and that every entry is whole and every chunk has one.
func wantSound(t *testing.T, s *Store) {
	t.Helper()
	var verdict string
	var orphans int
	check(t, s.row("PRAGMA integrity_check").Scan(&verdict))
	check(t, s.row("SELECT count(*) FROM chunks WHERE entry NOT IN (SELECT id FROM entries)").Scan(&orphans))
	if verdict != "ok" || orphans != 0 {
		t.Errorf("%s, and %d chunks without an entry", verdict, orphans)
	}
	entries, err := s.List("")
	check(t, err)
	for _, e := range entries {
		_, _, err := s.Get(e.Handle)
		check(t, err)
	}
}

func TestResetMendsACorruptStore(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"header":    func(file []byte) []byte { return noise(1, len(file)) },
		"truncated": func(file []byte) []byte { return file[:len(file)/2] },
		"one byte":  func(file []byte) []byte { file[len(file)/2+100]++; return file },
	} {
		t.Run(name, func(t *testing.T) {
			path := home(t)
			s := opened(t, Open)
			e := put(t, s, Origin{}, noise(2, 200_000))
			check(t, s.Close())
			file, err := os.ReadFile(path)
			check(t, err)
			check(t, os.WriteFile(path, damage(file), 0o600))

			if s, err = Open(); err == nil {
				_, _, err = s.Get(e.Handle)
				check(t, s.Close())
			}
			wantCause(t, err, "corrupt", "ds-stash purge")
			check(t, Reset())
			s = opened(t, Open)
			wantText(t, s, put(t, s, Origin{}, []byte("new")).Handle, []byte("new"))
		})
	}
}

func TestANewerSchemaIsRefusedAndLeftAlone(t *testing.T) {
	path := home(t)
	s := opened(t, Open)
	check(t, s.exec(fmt.Sprint("PRAGMA user_version = ", version+1)))
	check(t, s.Close())
	before, _ := os.ReadFile(path)
	_, writing := Open()
	_, reading := OpenReadOnly()
	for _, err := range []error{writing, reading, Reset()} {
		wantCause(t, err, "newer", "update ds-stash")
	}
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}

// The fixture is never made again: it stands for the stores that users have.
func TestReadsVersion1(t *testing.T) {
	path := home(t)
	file, err := os.ReadFile("testdata/version1.db")
	check(t, err)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, file, 0o600))
	for _, open := range []func() (*Store, error){OpenReadOnly, Open} {
		s := opened(t, open)
		entries, err := s.Checkpointed("session")
		if err != nil || len(entries) != 2 || entries[0].Supersedes != "ds_first" || entries[0].Source != "make logs" {
			t.Fatalf("%+v, %v", entries, err)
		}
		wantText(t, s, "ds_first", []byte("\ufeffone\r\n\x00\xff"))
		wantText(t, s, "ds_second", bytes.Repeat([]byte("two\n"), 1500))
		_ = wantGone[ExpiredError](t, s, "ds_expired")
		wantSound(t, s)
	}
	put(t, opened(t, Open), Origin{}, []byte("new"))
}

func TestSessions(t *testing.T) {
	home(t)
	s := opened(t, Open)
	a, b := put(t, s, Origin{Session: "mine"}, nil), put(t, s, Origin{Session: "mine"}, nil)
	other, piped := put(t, s, Origin{Session: "other"}, nil), put(t, s, Origin{}, nil)
	check(t, s.Checkpoint("mine"))
	put(t, s, Origin{Session: "mine"}, nil)
	if got, err := s.Checkpointed("mine"); err != nil || len(got) != 2 || got[0].Handle != b.Handle || got[1].Handle != a.Handle {
		t.Errorf("%+v, %v", got, err)
	}
	check(t, s.DeleteSession(t.Context(), "mine"))
	check(t, s.DeleteSession(t.Context(), ""))
	if got, err := s.List(""); err != nil || len(got) != 2 || got[0].Handle != piped.Handle || got[1].Handle != other.Handle {
		t.Errorf("%+v, %v", got, err)
	}
}

func TestProjectOf(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	deep := filepath.Join(root, "a", "b")
	check(t, os.MkdirAll(deep, 0o700))
	check(t, os.WriteFile(filepath.Join(root, ".git"), nil, 0o600)) // as in a worktree
	if got := ProjectOf(deep); got != root {
		t.Errorf("got %s, want %s", got, root)
	}
}
