package compact

import (
	"slices"

	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
)

// CommandsOf returns the words of each command in a line, from the program on.
func CommandsOf(text string) (all [][]string) {
	for _, c := range line.Scan(text[:min(len(text), line.Limit)]) {
		words := line.WithoutOpeners(c.Texts())
		if len(words) > 0 && words[0] == "sudo" {
			words = words[1:]
		}
		if _, argv := line.Split(words); len(argv) > 0 {
			all = append(all, argv)
		}
	}
	return all
}

// RunsKnown reports whether some command of a line is a test or a build.
func RunsKnown(text string, custom recognise.Custom) bool {
	return slices.ContainsFunc(CommandsOf(text), func(argv []string) bool {
		f, _ := custom.Recognise(argv)
		return f != nil
	})
}
