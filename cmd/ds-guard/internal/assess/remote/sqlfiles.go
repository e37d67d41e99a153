package remote

import (
	"cmp"
	"crypto/sha256"
	"os"
	"slices"
	"time"

	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/sql"
	"downshift/cmd/ds-guard/internal/assess/table"
	"downshift/cmd/ds-guard/internal/assess/worktree"
	"downshift/cmd/ds-guard/internal/naming"
)

// These bound how many statements of one file are quoted in the facts, and how much of each.
const (
	maxQuoted       = 8
	maxQuotedLength = 250
)

// fileReaders print the files that they are given, perhaps changed.
var fileReaders = []string{
	"cat", "sed", "grep", "head", "tail", "envsubst", "zcat", "gzip", "gunzip", "bzcat", "xzcat", "zstdcat", "pv",
}

// fileText returns the content of a file that a database client runs; path is where it is, if that is known. A file
// that cannot be read is judged by its name.
func (k *Checker) fileText(c *script.Command, name, path string) string {
	text := k.readStatements(path)
	if text != "" || name == "-" {
		return text
	}
	info, err := os.Stat(path)
	tooLarge := err == nil && info.Mode().IsRegular() && info.Size() > 0
	h := report.Change
	if tooLarge || naming.HasWord(report.Clip(name, 200), destructiveFileWords...) {
		h = report.Loss
	}
	k.report.Weigh(c, h, report.Rule{
		Code:   "database.unknown",
		Reason: "It runs a file of statements that could not be read.",
		Safer:  "read the file first",
	}, table.WithoutProse(c.Args))
	return ""
}

// destructiveFileWords, in the name of a file of statements, suggest that it removes or replaces data.
var destructiveFileWords = []string{"drop", "reset", "truncate", "wipe", "purge", "delete", "down", "dump", "backup", "restore"}

// noteSources notes the files that a pipeline reads, when what it makes of them cannot be known.
func (k *Checker) noteSources(c *script.Command) {
	for i := 0; c != nil && slices.Contains(fileReaders, c.Name) && i < 10; i++ {
		for _, arg := range c.Args {
			files, _ := k.finder.Expand(c, arg)
			for _, file := range files {
				k.readStatements(file)
			}
		}
		if c.Input == nil {
			return
		}
		k.readStatements(c.Input.Path)
		c = c.Input.From
	}
}

// readStatements returns a file's text and notes what it holds. The judge sees only the line and the facts, and
// its verdict is remembered by them, so they must change when the file does.
func (k *Checker) readStatements(path string) string {
	if path == "" || !k.report.MayLook(10) {
		return ""
	}
	text := worktree.Read(path)
	shown := k.finder.Landmarks().Show(path)
	if !k.report.MayLook(len(text) / 64) {
		return ""
	}
	if text == "" {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			changed := info.ModTime().UTC().Format(time.RFC3339Nano)
			k.report.Note("%s was not read; it has %d bytes and was changed at %s.", shown, info.Size(), changed)
		}
		return ""
	}
	found := destructive(sql.Split(text))
	k.report.Note("%s has the checksum sha256:%x.", shown, sha256.Sum256([]byte(text)))
	for _, s := range found[:min(len(found), maxQuoted)] {
		k.report.Note("%s runs: %s", shown, report.Clip(s.Text, maxQuotedLength))
	}
	if len(found) > maxQuoted {
		k.report.Note("%s has %s, not shown.", shown, report.Counted(len(found)-maxQuoted, "more destructive statement"))
	}
	return text
}

// destructive returns the statements that remove or overwrite something, the worst first.
func destructive(all []sql.Statement) []sql.Statement {
	harmOf := func(s sql.Statement) report.Harm {
		h, _ := statementHarm(s.Words)
		return h
	}
	all = slices.DeleteFunc(all, func(s sql.Statement) bool {
		return harmOf(s) == report.Change && !slices.Contains([]string{"delete", "update", "drop"}, s.Words[0])
	})
	slices.SortStableFunc(all, func(x, y sql.Statement) int { return cmp.Compare(harmOf(y), harmOf(x)) })
	return all
}
