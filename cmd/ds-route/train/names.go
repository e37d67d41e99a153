package main

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
)

// names are task names with the tier of the task that each most likely stands for. Nothing is trained on them.
// They are model-labelled, rich in traps and by the rule's own author. None is a real name from Codex.
//
//go:embed names/names.jsonl
var names embed.FS

// byName measures the rule for encrypted tasks, as if each description were all that could be read.
// A real description keeps the label of its whole task.
func byName(examples []*example) (m measures) {
	for _, e := range examples {
		m.add(e, classify.Classify(classify.Task{Description: e.task.Description, Sealed: true}), catalog.Frontier)
	}
	return m
}

func nameReport(examples []*example) (string, error) {
	made, err := load(names, "names/names.jsonl")
	if err != nil {
		return "", err
	}
	described := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return e.owner == "" || e.bare || e.closing })
	var text strings.Builder
	text.WriteString("\nEncrypted tasks, by their name alone:\n")
	for _, c := range []column{{"real descriptions", byName(described)}, {"written names", byName(made)}} {
		fmt.Fprintf(&text, "%s: moved %v, precision %v, coverage %v, risky moved %v, frontier moved %v\n",
			c.name, c.moved, c.precision, c.coverage, c.risky, c.frontier)
	}
	return text.String(), nil
}
