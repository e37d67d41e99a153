package setup

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestRunsAreOrderedByNumberAndNotByTime(t *testing.T) {
	h := newHome(t)
	const install = `{"v":1,"action":"install"}`
	for path, text := range map[string]string{
		"29990101T000000Z-2/" + recordName:  install,
		"20200101T000000Z-9/" + recordName:  install,
		"20200101T000000Z-10/" + recordName: install,
		"20200101T000000Z-11/" + undoneName: install,
		"20200101T000000Z-12/" + recordName: `{"v":1,"action":"undo"}`,
	} {
		h.write(filepath.Join(h.state, "backups", path), text)
	}
	h.run(Install, claudeCode)
	runs, err := readJournal(h.state)
	h.must(err)
	var got []int
	for _, r := range runs {
		got = append(got, runNumber(r.dir))
	}
	if want := []int{2, 9, 10, 13}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestUndoRefusesARecordThatItCannotFollow(t *testing.T) {
	for record, want := range map[string]string{
		`{"v":`:   "move that folder away",
		`{"v":2}`: "made by a newer ds-setup",
		`{"v":1,"files":[{"format":"of-tomorrow"}]}`:               "made by a newer ds-setup",
		`{"v":1,"files":[{"format":"whole","backup":"1-absent"}]}`: "ds-setup --uninstall works without it",
	} {
		h := newHome(t)
		h.write(filepath.Join(h.state, "backups", "20200101T000000Z-1", recordName), record)
		_, err := h.try(Undo, flags{})
		checkError(t, err, want)
	}
}
