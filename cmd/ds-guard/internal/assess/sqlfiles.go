package assess

import (
	"cmp"
	"crypto/sha256"
	"os"
	"slices"
	"time"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/worktree"
)

// The bounds on what is quoted of one file.
const (
	maxQuoted       = 8
	maxQuotedLength = 250
)

// fileReaders print the files that they are given, perhaps changed.
var fileReaders = []string{
	"cat", "sed", "grep", "head", "tail", "envsubst", "zcat", "gzip", "gunzip", "bzcat", "xzcat", "zstdcat", "pv",
}

// fileText returns the content of a file that a database client runs; path is where it is, if that is known.
func (a *assessor) fileText(c *script.Command, name, path string) string {
	text := a.readStatements(path)
	if text == "" && name != "-" {
		h := change
		info, err := os.Stat(path)
		tooLarge := err == nil && info.Mode().IsRegular() && info.Size() > 0
		if tooLarge || hasPart(nameParts(clip(name, 200)), "drop", "reset", "truncate", "wipe", "purge", "delete", "down", "dump", "backup", "restore") {
			h = loss
		}
		a.weigh(c, h, rule{"database.unknown", "It runs a file of statements that could not be read.", "read the file first"}, withoutProse(c.Args))
	}
	return text
}

// noteSources notes the files that a pipeline reads, when what it makes of them cannot be known.
func (a *assessor) noteSources(c *script.Command) {
	for i := 0; c != nil && slices.Contains(fileReaders, c.Name) && i < 10; i++ {
		for _, arg := range c.Args {
			files, _ := a.expand(c, arg)
			for _, file := range files {
				a.readStatements(file)
			}
		}
		if c.Input == nil {
			return
		}
		a.readStatements(c.Input.Path)
		c = c.Input.From
	}
}

// readStatements returns a file's text and notes what it holds. The judge sees only the line and the facts, and
// its verdict is remembered by them, so they must change when the file does.
func (a *assessor) readStatements(path string) string {
	if path == "" || !a.mayLook(10) {
		return ""
	}
	text, shown := worktree.Read(path), a.marks().show(path)
	if !a.mayLook(len(text) / 64) {
		return ""
	}
	if text == "" {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			a.note("%s was not read; it has %d bytes and was changed at %s.", shown, info.Size(), info.ModTime().UTC().Format(time.RFC3339Nano))
		}
		return ""
	}
	found := destructive(statements(text))
	a.note("%s has the checksum sha256:%x.", shown, sha256.Sum256([]byte(text)))
	for _, s := range found[:min(len(found), maxQuoted)] {
		a.note("%s runs: %s", shown, clip(s.text, maxQuotedLength))
	}
	if len(found) > maxQuoted {
		a.note("%s has %s, not shown.", shown, counted(len(found)-maxQuoted, "more destructive statement"))
	}
	return text
}

// destructive returns the statements that remove or overwrite something, the worst first.
func destructive(all []statement) []statement {
	weight := func(s statement) harm {
		h, _ := statementHarm(s.words)
		return h
	}
	all = slices.DeleteFunc(all, func(s statement) bool {
		return weight(s) == change && !slices.Contains([]string{"delete", "update", "drop"}, s.words[0])
	})
	slices.SortStableFunc(all, func(x, y statement) int { return cmp.Compare(weight(y), weight(x)) })
	return all
}
