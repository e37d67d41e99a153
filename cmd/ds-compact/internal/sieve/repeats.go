package sieve

import (
	"hash/maphash"
	"strings"
)

const (
	// maxRemembered bounds the diagnostics that are remembered. Repeats of any more are kept.
	maxRemembered = 1 << 14
	// repeatsNoteSize is the room that a caller's note may take, beyond minSaving, to count the repeats.
	repeatsNoteSize = 28
)

var hashSeed = maphash.MakeSeed()

// diagnostics remembers the diagnostics that MSBuild has shown. It prints each one when it arises and again in its
// summary. Other compilers' diagnostics are left alone: they go on for several lines, and those may differ.
type diagnostics map[uint64]struct{}

// repeats reports whether a line is a diagnostic that has been shown. It must see every kept line, because the same
// diagnostic under a second test says something about that test.
func (d *diagnostics) repeats(line string, testing bool) bool {
	if testing || !isMSBuildDiagnostic(line) {
		if testing || mayNameTest(line) {
			*d = nil
		}
		return false
	}
	key := maphash.String(hashSeed, line)
	if _, shown := (*d)[key]; shown {
		return true
	}
	if *d == nil {
		*d = diagnostics{}
	}
	if len(*d) < maxRemembered {
		(*d)[key] = struct{}{}
	}
	return false
}

// isMSBuildDiagnostic matches "/shop/Cart.cs(3,52): warning CS8625: text [/shop/Shop.csproj]" at the margin.
func isMSBuildDiagnostic(line string) bool {
	if len(line) < repeatsNoteSize || line[0] == ' ' || line[0] == '\t' || !strings.HasSuffix(line, "]") {
		return false
	}
	place, message, _ := strings.Cut(line, "): ")
	file := strings.TrimRight(place, "0123456789,")
	if len(file) == len(place) || !strings.HasSuffix(file, "(") {
		return false
	}
	// An error without a code is one line of what some tool printed, and may be needed between its neighbours.
	isError := strings.HasPrefix(message, "error ") && !strings.HasPrefix(message, "error :")
	namesProject := strings.HasSuffix(message, "proj]") || strings.Contains(message, "proj::")
	return namesProject && (isError || strings.HasPrefix(message, "warning "))
}

// mayNameTest matches a test's result or heading. In every language, dotnet test ends a result with a time in brackets.
func mayNameTest(line string) bool {
	text := strings.TrimLeft(line, " ")
	for _, start := range [...]string{"--", "__", "FAIL", "Failed ", "failed ", "not ok ", "(fail) ", "✖ ", "✘ ", "× ", "● "} {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return strings.HasSuffix(text, "s]") || strings.HasSuffix(text, "[FAIL]")
}
