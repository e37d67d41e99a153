package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/pkg/catalog"
)

// The targets, as shares of the fields of measures with the same names.
const (
	minMoved     = 0.55
	minPrecision = 0.93
	minCoverage  = 0.40
	maxRisky     = 3.0 / 57
	maxFrontier  = 1.0 / 7
)

// column is one set of tasks in the report.
type column struct {
	name string
	measures
}

// evaluate prints the measures, and returns an error for stale weights and for each missed target.
func (t *trainer) evaluate(out io.Writer) error {
	heldOut, err := load(written, heldOutFile)
	if err != nil {
		return err
	}
	opus, sonnet := column{name: "real, Opus parent"}, column{name: "real, Sonnet parent"}
	t.leaveOwnersOut(func(e *example, result classify.Result) {
		opus.add(e, result, catalog.Frontier)
		sonnet.add(e, result, catalog.Mid)
	})
	english, portuguese := column{name: "written, English"}, column{name: "written, Portuguese"}
	for _, e := range heldOut {
		if e.portuguese() {
			portuguese.add(e, classify.Classify(e.task), catalog.Frontier)
		} else if e.supported() {
			english.add(e, classify.Classify(e.task), catalog.Frontier)
		}
	}

	var errs []error
	if t.index != lexicon.Shipped() {
		errs = append(errs, errors.New("the embedded index is stale: run go generate ./cmd/ds-route/..., and then this command"))
	}
	if !alike(t.train(t.examples), classify.Shipped()) {
		errs = append(errs, errors.New("the embedded weights are stale: run this command again without -eval"))
	}
	if opus.moved.share() < minMoved { // Only real tasks have this target: most written ones must not move.
		errs = append(errs, fmt.Errorf("%s: too few tasks move", opus.name))
	}
	sealed, err := nameReport(t.examples)
	errs = append(errs, err)
	kinds, err := kindReport()
	errs = append(errs, err)
	_, err = io.WriteString(out, report(opus, sonnet, english, portuguese)+sealed+kinds)
	return errors.Join(append(errs, err, opus.missed(), english.missed(), portuguese.missed())...)
}

// leaveOwnersOut classifies each owner's tasks with weights and thresholds that come from the other owners alone.
func (t *trainer) leaveOwnersOut(visit func(*example, classify.Result)) {
	done := map[string]bool{"": true}
	for _, first := range t.examples {
		if done[first.owner] {
			continue
		}
		done[first.owner] = true
		c := t.train(slices.DeleteFunc(slices.Clone(t.examples), func(e *example) bool { return e.owner == first.owner }))
		for _, e := range t.examples {
			if e.owner == first.owner && !e.bare {
				visit(e, c.Classify(e.task))
			}
		}
	}
}

func (c column) missed() error {
	var errs []error
	check := func(met bool, what string) {
		if !met {
			errs = append(errs, fmt.Errorf("%s: %s", c.name, what))
		}
	}
	check(c.precision.share() >= minPrecision, "the precision of small is too low")
	check(c.coverage.share() >= minCoverage, "the coverage of small is too low")
	check(c.risky.share() <= maxRisky, "too many risky tasks move")
	check(c.frontier.share() <= maxFrontier, "too many frontier tasks move")
	check(c.frontierToSmall.part == 0, "a frontier task reaches small")
	return errors.Join(errs...)
}

func report(columns ...column) string {
	rows := []string{"", "moved down", "small: precision", "small: coverage", "risky moved", "frontier moved", "frontier to small",
		"class has the right tier", "easy task called risky", "risk of a right kind", "Needs is right"}
	for _, c := range columns {
		cells := []any{c.name, c.moved, c.precision, c.coverage, c.risky, c.frontier, c.frontierToSmall,
			c.accuracy, c.falseAlarms, c.rightKind, c.needed}
		for i, cell := range cells {
			rows[i] += fmt.Sprint("\t", cell)
		}
	}
	var text strings.Builder
	text.WriteString("All tasks are model-labelled. Real: each owner left out of weights and thresholds. Written: held out.\n\n")
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	_, _ = fmt.Fprintln(table, strings.Join(rows, "\n")) // a strings.Builder cannot fail
	_ = table.Flush()
	return text.String()
}

// alike reports whether two classifiers differ by no more than rounding on another CPU can explain.
func alike(a, b classify.Classifier) bool {
	if len(a.Model) != len(b.Model) {
		return false
	}
	for band := range a.Limits {
		for i, limit := range a.Limits[band] {
			if math.Abs(limit-b.Limits[band][i]) > 0.015 {
				return false
			}
		}
	}
	for i := range model.TermsSize {
		if step := int8(a.Model[i] - b.Model[i]); step < -1 || step > 1 {
			return false
		}
	}
	for i := model.TermsSize; i < len(a.Model); i += 4 {
		if math.Abs(model.Float(string(a.Model[i:]))-model.Float(string(b.Model[i:]))) > 1e-3 {
			return false
		}
	}
	return true
}
