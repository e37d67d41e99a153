package summary

import (
	"bytes"
	"fmt"
)

const (
	maxNames   = 20_000
	maxNameLen = 300
)

// grepView describes lines that start with a file name. A word such as "error" in a match is only the text of a file
// and reports no failure, so only the lines that are not matches stand out.
func grepView(src *source) (view, bool) {
	opening := src.opening()
	matches := 0
	for _, l := range opening {
		if matchedFile(l.text) != nil {
			matches++
		}
	}
	if matches < 3 || !mostly(opening, func(text []byte) bool { return matchedFile(text) != nil || isContext(text) }) {
		return view{}, false
	}
	var files, directories tally
	others := section{title: "Other lines", weight: 4, byLine: true}
	matches = 0
	diagnostics := 0
	for l := range src.lines {
		if file := matchedFile(l.text); file != nil {
			matches++
			files.add(file, 1, place{}, maxNames)
			directories.add(file[:bytes.LastIndexByte(file, '/')+1], 1, place{}, maxNames)
			if isDiagnostic(l.text[len(file):]) {
				diagnostics++
			}
		} else if !blank(l.text) && !isContext(l.text) {
			others.add(src, l)
		}
	}
	// Compilers and linters write the same way, but their lines do report failures, so the survey must read them.
	if 4*diagnostics > matches || others.total > matches {
		return view{shape: "Messages about " + files.distinct("file"), sections: []section{files.section("Files", 2, 8)}, ends: 3}, true
	}
	sections := []section{others, files.section("Matches by file", 3, 20)}
	if len(directories.values) > 1 {
		sections = append(sections, directories.section("By directory", 1, 8))
	}
	sections = append(sections, surveyOf(src).rare(2, byWords), samples(src))
	shape := fmt.Sprintf("%d matches in %s", matches, files.distinct("file"))
	return view{shape: shape, sections: sections, ends: 3, complete: true}, true
}

// add quotes a line if the section has room, and counts it anyway.
func (s *section) add(src *source, l line) {
	s.total++
	if len(s.entries) < maxEntries {
		s.entries = append(s.entries, src.entry(l.spot, narrow))
	}
}

// matchedFile returns the file name of "PATH:TEXT", or nil.
func matchedFile(text []byte) []byte {
	i := bytes.IndexByte(text[:min(len(text), maxNameLen)], ':')
	if i < 1 || hasPrefix(text[i:], "://") {
		return nil
	}
	name := text[:i]
	isTimeOrAddress := isDigit(name[0]) && bytes.IndexByte(name, '/') < 0
	if isTimeOrAddress || !bytes.ContainsAny(name, "/.") || bytes.ContainsAny(name, " \t\"[(") || isContext(name) {
		return nil
	}
	return name
}

// isContext recognises what grep -C adds: "PATH.EXT-12-TEXT" and "--".
func isContext(text []byte) bool {
	dotted := false
	for i, c := range text[:min(len(text), maxNameLen)] {
		switch {
		case c == ' ' || c == ':':
			return false
		case c == '.' || c == '/':
			dotted = c == '.'
		case c == '-' && dotted && isLetter(text[i-1]):
			if _, n := decimal(text[i+1:]); n > 0 && hasPrefix(text[i+1+n:], "-") {
				return true
			}
		}
	}
	return string(text) == "--"
}

// isDiagnostic recognises ":LINE:COLUMN: " and ":LINE: error" after a file name.
func isDiagnostic(rest []byte) bool {
	message := bytes.TrimLeft(rest, ":0123456789")
	position := rest[:len(rest)-len(message)]
	hasColumn := hasPrefix(message, " ") && bytes.Count(position, []byte{':'}) == 3
	return hasColumn || hasPrefix(message, " error") || hasPrefix(message, " warning")
}

// listingView describes one path a line, as find and git ls-files print.
func listingView(src *source) (view, bool) {
	if !mostly(src.opening(), isPath) {
		return view{}, false
	}
	var root []byte // the folder that all the paths are in
	paths := 0
	others := section{title: "Other lines", weight: 4, byLine: true}
	for l := range src.lines {
		if !isPath(l.text) {
			if !blank(l.text) {
				others.add(src, l)
			}
			continue
		}
		if paths == 0 {
			root = append(bytes.Clone(bytes.TrimSuffix(l.text, []byte{'/'})), '/')
		} else {
			for !bytes.HasPrefix(l.text, root) {
				root = root[:bytes.LastIndexByte(root[:len(root)-1], '/')+1]
			}
		}
		paths++
	}
	if others.total > paths {
		return view{}, false
	}
	var top, second, extensions tally
	for l := range src.lines {
		if !isPath(l.text) || len(l.text) < len(root) {
			continue
		}
		if i := bytes.IndexByte(l.text[len(root):], '/'); i >= 0 {
			i += len(root) + 1
			top.add(l.text[:i], 1, place{}, maxNames)
			if j := bytes.IndexByte(l.text[i:], '/'); j >= 0 {
				second.add(l.text[:i+j+1], 1, place{}, maxNames)
			}
		}
		name := l.text[bytes.LastIndexByte(l.text, '/')+1:]
		if i := bytes.LastIndexByte(name, '.'); i >= 0 {
			extensions.add(name[i:], 1, place{spot: l.spot}, maxNames)
		}
	}
	types := section{title: "By extension", weight: 2}
	rare := section{title: "Rare extensions", weight: 1, byLine: true}
	if len(extensions.values) > 0 {
		types.entries = []entry{{text: "  " + extensions.list(wide)}}
	}
	for _, v := range extensions.values {
		if v.count == 1 {
			rare.add(src, line{spot: v.first.spot})
		}
	}
	rare.entries = rare.entries[:min(len(rare.entries), 8)]
	sections := []section{others, top.section("By directory", 3, 20), second.section("One level down", 2, 15), types, rare}
	return view{shape: "List of " + plural(paths, "path"), sections: sections, ends: 3, complete: true}, true
}

// isPath reports whether a line is a path and not a message. It allows spaces only after the first slash.
func isPath(text []byte) bool {
	slash := bytes.IndexByte(text, '/')
	if slash < 0 || len(text) > maxNameLen || bytes.ContainsAny(text[:slash], " :<") {
		return false
	}
	if bytes.IndexByte(text, '\t') >= 0 || bytes.Contains(text, []byte(": ")) {
		return false
	}
	return text[0] == '/' || text[0] == '.' || bytes.Count(text, []byte{' '}) < 3
}
