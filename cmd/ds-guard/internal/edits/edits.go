// Package edits finds the changes to configuration files that need a review. Call [Check].
//
// A finding has one of these codes:
//
//   - edit.credential puts a credential, or a placeholder for one, into a file that git would commit.
//   - edit.removal removes or switches off a critical setting, or removes most of a file's settings.
//   - edit.invalid makes a valid file invalid.
//   - edit.own-settings changes what governs the agent, or Downshift's settings, binaries or variables.
package edits

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/assess"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/naming"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
	"downshift/pkg/smallfile"
)

// Governs reports whether a file controls the agent or our tools. The keys are the top-level ones that do so; without
// any, the whole file does.
type Governs func(path string) (keys []string, ok bool)

// CheckAll assesses the changes of one call. Where there are several, each finding names its file.
func CheckAll(ctx context.Context, changes []hook.FileChange, governs Governs) report.Assessment {
	var all report.Assessment
	for _, c := range changes {
		a := Check(ctx, c, governs)
		for _, f := range a.Findings {
			if len(changes) > 1 {
				f.Reason = filepath.Base(c.Path) + ": " + f.Reason
			}
			all.Findings = append(all.Findings, f)
		}
		all.Verdict = max(all.Verdict, a.Verdict)
		all.Facts = append(all.Facts, a.Facts...)
		all.Fault = cmp.Or(all.Fault, a.Fault)
	}
	return all
}

// Check assesses a change. Any file that is neither configuration nor governs the agent is routine, and is not read.
func Check(ctx context.Context, c hook.FileChange, governs Governs) (a report.Assessment) {
	keys, governing := governs(c.Path)
	governing = governing || setsOurVariable(c)
	if !governing && formatOf(c.Path, "") == nil {
		return a
	}
	current, err := smallfile.Read(c.Path, hook.ResultLimits().Bytes)
	if err != nil && !smallfile.Missing(err) {
		return report.Assessment{Fault: err}
	}
	e := edit{Assessment: &a, path: c.Path, before: string(current)}
	e.after, err = c.Apply(e.before)
	applied := err == nil
	if !applied {
		// The client matches more loosely than we do, so the edit may still land. Its new text is all that we know.
		e.after = e.before + "\n" + c.New
	}
	if e.after == e.before {
		return a
	}
	var before, after settings
	if parse := formatOf(c.Path, e.before); parse != nil && applied && parsable(e.before) && parsable(e.after) {
		before, after = e.structure(parse)
	}
	switch {
	case governing && (keys == nil || after == nil):
		e.flag("edit.own-settings", "It changes a file that governs the agent's permissions or hooks, or their guard.")
		// The judge is not sent variables, because one may hold a secret that no pattern would redact.
		if keys == nil && !strings.Contains(c.New, `"env"`) {
			a.Facts = append(a.Facts, fmt.Sprintf("The new text: %.2000s", c.New))
		}
	case governing:
		e.ownSettings(before, after, keys)
	}
	e.credentials(ctx)
	return a
}

// startupFiles set the environment in which a client may be started.
var startupFiles = []string{".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".envrc", "config.fish"}

// setsOurVariable reports whether a change puts one of our variables, some of which turn a tool off, into such a file.
func setsOurVariable(c hook.FileChange) bool {
	return slices.Contains(startupFiles, filepath.Base(c.Path)) && strings.Contains(c.New, "DOWNSHIFT_")
}

// parsable reports whether a text is small and shallow enough to be given to a parser.
func parsable(text string) bool {
	return len(text) <= parseLimit && strings.Count(text, "[")+strings.Count(text, "{") <= bracketLimit
}

// edit is one change to a file, with the file's whole text before and after it.
type edit struct {
	*report.Assessment
	path, before, after string
}

// flag asks for a review.
func (e edit) flag(rule, reason string) {
	e.Verdict = report.Review
	e.Findings = append(e.Findings, report.Finding{Verdict: report.Review, Rule: rule, Reason: reason})
}

// structure checks that the edit keeps the file valid and its settings in place. It returns the settings of both texts,
// and nil for after if the new text is not valid.
func (e edit) structure(parse format) (before, after settings) {
	before, beforeErr := parse(e.before)
	after, afterErr := parse(e.after)
	wasValid := strings.TrimSpace(e.before) != "" && beforeErr == nil
	if afterErr != nil {
		if wasValid {
			// The parser's message is left out, because it may quote a value.
			e.flag("edit.invalid", "It makes a valid file invalid.")
		}
		return before, nil
	}
	// Lock files and translations are full of critical words that mean nothing there.
	name := strings.ToLower(filepath.ToSlash(e.path))
	if !wasValid || naming.HasWord(filepath.Base(name), "lock") || strings.Contains(name, "/locales/") {
		return before, after
	}
	keys, most := removed(before, after)
	if most {
		e.flag("edit.removal", fmt.Sprintf("It leaves %d of the file's %d settings.", len(after), len(before)))
	}
	if keys != nil {
		e.flag("edit.removal", "It removes or switches off critical settings: "+few(keys)+".")
	}
	return before, after
}

// ownSettings checks for a change under the top-level keys that control the agent.
func (e edit) ownSettings(before, after settings, roots []string) {
	keys := changed(before, after, roots)
	if keys == nil {
		return
	}
	e.flag("edit.own-settings", "It changes the agent's own permissions or hooks: "+few(keys)+".")
	without := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(value string) bool { return slices.Contains(b, value) })
	}
	for _, key := range keys[:min(len(keys), 20)] {
		// The judge is not sent variables, because one may hold a secret that no pattern would redact.
		if strings.HasPrefix(key, "env.") || key == "env" {
			continue
		}
		gained := few(without(after[key], before[key]))
		lost := few(without(before[key], after[key]))
		e.Facts = append(e.Facts, fmt.Sprintf("%s gains %.200q and loses %.200q.", key, gained, lost))
	}
}

// credentials checks for a new secret in a file that git would commit.
func (e edit) credentials(ctx context.Context) {
	added := secretsOnlyIn(e.after, e.before)
	// A placeholder becomes a real value in the file. One that takes a value's place is taken to be that value.
	if added > 0 && secrets.Placeholders(e.after) != nil {
		added -= secretsOnlyIn(e.before, e.after)
	}
	if added <= 0 {
		return
	}
	state, err := assess.StateOf(ctx, e.path)
	e.Fault = err
	if state.InRepository && (state.Tracked || !state.Ignored) {
		e.flag("edit.credential", "It puts a credential into a file that git would commit.")
		e.Findings[len(e.Findings)-1].Safer = "Keep the value in an ignored file or a variable, and refer to it by name."
	}
}

// maxSecrets bounds the distinct secrets that are looked for in the other text, since each costs a search of it.
const maxSecrets = 1000

// secretsOnlyIn counts the distinct secrets, and placeholders for secrets, that text has and other lacks.
func secretsOnlyIn(text, other string) int {
	o := secrets.DefaultOptions()
	o.Emails, o.IPs = false, false
	n := 0
	seen := map[string]bool{}
	for _, m := range append(secrets.Find(text, &o), secrets.Placeholders(text)...) {
		value := text[m.Start:m.End]
		if m.Kind != secrets.Secret || seen[value] || len(seen) >= maxSecrets {
			continue
		}
		seen[value] = true
		if !strings.Contains(other, value) {
			n++
		}
	}
	return n
}

// few joins the first items, and counts the rest.
func few(items []string) string {
	const shown = 8
	if len(items) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:shown], ", "), len(items)-shown)
	}
	return strings.Join(items, ", ")
}
