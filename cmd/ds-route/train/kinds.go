package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
)

// kindCases are tasks of the kinds that read like a lookup and are none, and near misses. Nothing is trained on them.
// They are model-labelled and by the rules' own author. The rules were widened with them in view, so their score is optimistic.
//
//go:embed kinds/kinds.jsonl
var kindCases []byte

// A kind is a sort of task that has a rule of its own.
type kind struct {
	name   string
	caught func(classify.Result) bool
}

var kinds = []kind{
	{"study", func(r classify.Result) bool { return r.Enough > catalog.Small }},
	{"foreign clause", func(r classify.Result) bool { return r.Unreadable == classify.Language }},
	{"vulnerability", func(r classify.Result) bool { return slices.Contains(r.Risks, catalog.RiskAuth) }},
	{"files to delete", func(r classify.Result) bool { return slices.Contains(r.Risks, catalog.RiskDestructive) }},
	{"named model", func(r classify.Result) bool { return r.NamesModel }},
}

// The share of a kind's tasks that must be caught, and of its near misses that may be.
const (
	minCaught     = 0.85
	maxNearMisses = 0.15
)

// kindReport measures the shipped classifier on each kind, and returns an error for each that misses a target.
func kindReport() (string, error) {
	var text strings.Builder
	text.WriteString("\nKinds with a rule of their own, on written tasks that are held out of training:\n")
	var errs []error
	for _, k := range kinds {
		tasks, nearMisses, err := k.measure()
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "%s: caught %v, near misses caught %v\n", k.name, tasks, nearMisses)
		if tasks.share() < minCaught || nearMisses.share() > maxNearMisses {
			errs = append(errs, fmt.Errorf("%s: caught %v, and of near misses %v", k.name, tasks, nearMisses))
		}
	}
	return text.String(), errors.Join(errs...)
}

func (k kind) measure() (tasks, nearMisses ratio, err error) {
	for line := range bytes.Lines(kindCases) {
		var row struct {
			AgentType                 string `json:"subagent_type"`
			NearMiss                  bool   `json:"near_miss"`
			Description, Prompt, Kind string
		}
		if err := json.Unmarshal(line, &row); err != nil {
			return tasks, nearMisses, fmt.Errorf("kinds/kinds.jsonl: %w", err)
		}
		if row.Kind == k.name {
			caught := k.caught(classify.Classify(classify.Task{Description: row.Description, Prompt: row.Prompt, AgentType: row.AgentType}))
			tasks.add(!row.NearMiss, caught)
			nearMisses.add(row.NearMiss, caught)
		}
	}
	return tasks, nearMisses, nil
}
