package assess

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/remote"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/saves"
	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/cmd/ds-guard/internal/assess/table"
)

// Line assesses a shell line. It runs no part of it.
func Line(ctx context.Context, line string, s Setting) (result report.Assessment) {
	a := newAssessor(ctx, s)
	// What was found before a panic still stands.
	defer func() {
		if cause := recover(); cause != nil {
			a.report.Fail(fmt.Errorf("the command could not be assessed: %v", cause))
		}
		result = a.report.Finish()
		if result.Verdict != report.Routine {
			result.Branch = BranchOf(s.Dir)
		}
	}()
	if err := script.Walk(line, s.Dir, s.Home, a); s.MustParse || !a.harmlessSyntaxError(err) {
		a.report.Fail(err)
	}
	return result
}

func newAssessor(ctx context.Context, s Setting) *assessor {
	a := &assessor{ctx: ctx, setting: s, report: report.NewBuilder(s.Dir)}
	a.finder = paths.NewFinder(s.Dir, s.Home, a.report)
	a.remote = remote.NewChecker(a.report, a.finder, s.Home)
	return a
}

// assessor applies the rules to the commands of one line. It is the line's [script.Visitor].
type assessor struct {
	ctx     context.Context
	setting Setting
	report  *report.Builder
	finder  *paths.Finder
	remote  *remote.Checker
	current current
	earlier history
}

// current is the command being assessed.
type current struct {
	text string
	// programDir is what was written before the program's name, such as "./bin/".
	programDir string
	exempt     exemption
	past       script.Past
}

// history is what earlier commands of the line have done that changes what later ones would lose.
type history struct {
	// branch is the git branch that was switched to.
	branch string
	// addedAll is the git add that has staged the whole repository, if any.
	addedAll script.Steps
	// overwritten holds the old paths of the moved files that the current command overwrites.
	overwritten []string
	saves.Record
}

// Wrapper lets a user's rule name a wrapper, as "sudo *" does.
func (a *assessor) Wrapper(c *script.Command) {
	if len(a.setting.Rules) > 0 {
		a.assess(c, c.String(), nil, a.addedRules)
	}
}

// Command applies the user's rules, then those of the program.
func (a *assessor) Command(c *script.Command) {
	text := c.String()
	a.report.Saw(text)
	a.assess(c, text, nil, func() {
		a.addedRules()
		a.program(c)
	})
}

// Redirect assesses the write. Only an exemption that spells out a ">" covers it.
func (a *assessor) Redirect(c *script.Command, file script.Word, appends bool) {
	operator, how := ">", replace
	if appends {
		operator, how = ">>", amend
	}
	command := report.Clip(c.Name+" "+script.Join(c.Args[:min(len(c.Args), 20)]), 500)
	text := strings.TrimSpace(command) + " " + operator + " " + file.Text
	a.assess(c, text, []script.Word{{Text: operator}, file}, func() { a.write(c, file, how) })
}

// assess applies rules with c as the current command. A command that the rules find inside c shares its exemption.
func (a *assessor) assess(c *script.Command, text string, redirect []script.Word, rules func()) {
	outer := a.current
	a.current.text = strings.TrimSpace(text)
	a.current.past = c.Past
	a.current.programDir = strings.TrimSuffix(c.Program.Text, c.Name)
	a.current.exempt = max(outer.exempt, a.exemptionOf(c, redirect...))
	if a.current.exempt != exemptFromAll {
		a.report.About(a.current.text, a.current.exempt == exemptFromReview, func() {
			rules()
			a.reportCollisions()
		})
	}
	a.current = outer
}

// matches tries the pattern of an added rule on the command, with its program's bare name and as it was spelled. A
// pattern that ends in " *" also matches the command without arguments.
func (c current) matches(pattern string) bool {
	patterns := []string{pattern, strings.TrimSuffix(pattern, " *")}
	return paths.MatchesAny(patterns, c.text) || c.programDir != "" && paths.MatchesAny(patterns, c.programDir+c.text)
}

// addedRules applies the rules that the user or the project has added.
func (a *assessor) addedRules() {
	for _, added := range a.setting.Rules {
		if !a.current.matches(added.Command) {
			continue
		}
		verdict := report.Review
		if added.Verdict == "deny" {
			verdict = report.Deny
		}
		a.report.Add(verdict, report.Rule{Code: "user", Reason: cmp.Or(added.Reason, "It matches the added rule "+added.Command+".")})
	}
}

// list keeps the rows of a table short.
type list = []string

// applyTable applies the row of a table that matches the arguments, if any does.
func (a *assessor) applyTable(c *script.Command, program string, args []script.Word, rows []table.Row) {
	if row, harmful := table.Lookup(program, args, rows); harmful {
		a.report.Weigh(c, row.Harm, row.Rule, table.WithoutProse(args))
	}
}
