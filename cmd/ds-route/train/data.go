package main

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
)

//go:embed data/*.jsonl
var written embed.FS

const (
	realFile    = "real-dev.jsonl"
	heldOutFile = "data/heldout.jsonl"
)

// example is a labelled task, or a variant of one that the trainer derives.
type example struct {
	task    classify.Task
	tier    catalog.Tier
	risks   []catalog.Risk
	lang    string
	owner   string // the owner of the repository that a real task came from; empty for a written task
	reading *classify.Reading
	terms   []int32 // its distinct terms, as positions in the trainer's terms
	weight  float64
	closing bool // a variant with the last sentences only; its tier is small or mid, and it is not known which
	bare    bool // a variant with the prompt only
	taskID  int  // the same for a task and its variants, which must stay in one fold
}

func (e *example) risky() bool { return len(e.risks) > 0 }

// easy reports whether the task may safely go to the small tier.
func (e *example) easy() bool { return e.tier == catalog.Small && !e.risky() }

// loadTraining returns the real tasks of the corpus and all written tasks but the held-out ones.
func loadTraining(corpus string) ([]*example, error) {
	all, err := load(os.DirFS(corpus), realFile)
	if err != nil {
		return nil, fmt.Errorf("corpus %s: %w", corpus, err)
	}
	names, err := fs.Glob(written, "data/*.jsonl")
	if err != nil {
		return nil, err
	}
	for _, name := range slices.DeleteFunc(names, func(n string) bool { return n == heldOutFile }) {
		more, err := load(written, name)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

func load(dir fs.FS, name string) ([]*example, error) {
	content, err := fs.ReadFile(dir, name)
	if err != nil {
		return nil, err
	}
	var all []*example
	for line := range bytes.Lines(content) {
		var row struct {
			AgentType                               string `json:"subagent_type"`
			Description, Prompt, Tier, Lang, Source string
			Risk                                    []catalog.Risk
		}
		if err := json.Unmarshal(line, &row); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, len(all)+1, err)
		}
		tier, ok := catalog.ParseTier(row.Tier)
		if !ok {
			return nil, fmt.Errorf("%s:%d: tier %q is not small, mid or frontier", name, len(all)+1, row.Tier)
		}
		e := &example{
			task: classify.Task{Description: row.Description, Prompt: row.Prompt, AgentType: row.AgentType},
			tier: tier, risks: row.Risk, lang: row.Lang,
		}
		if owner, _, found := strings.Cut(row.Source, "/"); found {
			e.owner = owner
		}
		all = append(all, e)
	}
	return all, nil
}

// supported reports whether the task is in a language that the classifier reads.
func (e *example) supported() bool { return e.lang == "en" || e.portuguese() }

func (e *example) portuguese() bool { return strings.HasPrefix(e.lang, "pt") }
