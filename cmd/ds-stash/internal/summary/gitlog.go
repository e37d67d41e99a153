package summary

import (
	"bytes"
	"fmt"
)

const shortHash = 7

// gitLogView describes the output of git log, with or without patches.
func gitLogView(src *source) (view, bool) {
	opening := src.opening()
	if len(opening) < 3 || !isCommit(opening[0].text) {
		return view{}, false
	}
	var authors, files tally
	var newest, oldest, hash []byte
	subjects := section{title: "Subjects", weight: 2, byLine: true}
	notable := section{title: "Reverts and breaking changes", weight: 5, byLine: true}
	commits := 0
	var inMessage, wantSubject bool
	for l := range src.lines {
		switch text := l.text; {
		case isCommit(text):
			commits++
			hash = text[len("commit "):][:shortHash]
			inMessage, wantSubject = true, true
		case hasPrefix(text, "Author: "):
			name, _, _ := bytes.Cut(text[len("Author: "):min(len(text), maxNameLen)], []byte(" <"))
			authors.add(name, 1, place{}, maxNames)
		case hasPrefix(text, "Date: "):
			oldest = bytes.TrimSpace(text[len("Date: "):])
			if newest == nil {
				newest = oldest
			}
		case hasPrefix(text, "diff --git "):
			inMessage = false
			if _, name, ok := bytes.Cut(text, []byte(" b/")); ok && len(name) <= maxNameLen {
				files.add(name, 1, place{}, maxNames)
			}
		case inMessage && hasPrefix(text, "    "):
			message := text[4:]
			notableSubject := wantSubject && (hasPrefix(message, "Revert") || bytes.Contains(message, []byte("!: ")))
			if notableSubject || hasPrefix(message, "BREAKING") {
				notable.addCommit(src, l, hash)
			} else if wantSubject {
				subjects.addCommit(src, l, hash)
			}
			wantSubject = false
		}
	}
	v := view{shape: "Git log of " + plural(commits, "commit"), ends: 3, complete: true}
	if newest != nil {
		v.shape += fmt.Sprintf(", from %s to %s", clip(oldest, 40), clip(newest, 40))
	}
	who := section{title: "Authors", weight: 1}
	if len(authors.values) > 0 {
		who.entries = []entry{{text: "  " + authors.list(narrow)}}
	}
	v.sections = []section{who, notable, subjects, files.section("Files changed most often", 1, 12)}
	// Rare lines are listed only for a log without patches, because rare words in code tell the reader nothing.
	if len(files.values) == 0 {
		v.sections = append(v.sections, surveyOf(src).rare(3, byWords))
	}
	return v, true
}

// addCommit quotes a line of a message after its commit's hash, which is what git show needs.
func (s *section) addCommit(src *source, l line, hash []byte) {
	s.add(src, l)
	if s.total <= maxEntries {
		e := &s.entries[s.total-1]
		e.text = string(hash) + " at " + e.text
	}
}

func isCommit(text []byte) bool {
	const prefix = "commit "
	return hasPrefix(text, prefix) && len(text) >= len(prefix)+shortHash &&
		len(bytes.TrimLeft(text[len(prefix):len(prefix)+shortHash], "0123456789abcdef")) == 0
}
