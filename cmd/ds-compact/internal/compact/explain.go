package compact

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	claudecalls "downshift/pkg/harness/claude/toolcall"
	"downshift/pkg/harness/codex"
	codexcalls "downshift/pkg/harness/codex/toolcall"
	"downshift/pkg/hook"
)

// Explanation is what would happen to a line. Its JSON form is that of "explain --json".
type Explanation struct {
	// Wrapped is the line with the prefix, if it has a form that can take one.
	Wrapped  string   `json:"wrapped,omitempty"`
	Families []string `json:"families,omitempty"`
	WithMod  Step     `json:"with_mod"`
	HookOnly Step     `json:"hook_only"`
	Filter   Step     `json:"filter"`
	// Codex is nil unless that client's folder exists.
	Codex *Step `json:"codex,omitempty"`
}

// Step says whether one way of compacting applies, and why.
type Step struct {
	Applies bool   `json:"applies"`
	Reason  string `json:"reason"`
	// Depends is set where only the output can show whether any of it is recognised: under a script or a task runner,
	// and for a run that tail cuts.
	Depends bool `json:"depends_on_output,omitempty"`
}

func step(err error, otherwise string) Step {
	if err != nil {
		return Step{Reason: err.Error()}
	}
	return Step{Applies: true, Reason: otherwise}
}

// filterStep promises no more than the line shows.
func filterStep(source Source, err error) Step {
	switch {
	case err != nil:
		return step(err, "")
	case source.Family.HidesRunner():
		const reason = "the line does not show which tools run; only a known tool's passes and progress are dropped"
		return Step{Applies: true, Depends: true, Reason: reason}
	case source.midway:
		return Step{Applies: true, Depends: true, Reason: "head or tail cuts the output, so only unmistakable passes are dropped"}
	}
	return step(nil, "if the line was not wrapped; without the mod, only if it succeeds")
}

// Explain decides as the hook would in the current directory. It runs and logs nothing.
func Explain(text string) (Explanation, error) {
	dir, err := os.Getwd()
	if err != nil {
		return Explanation{}, err
	}
	offBy, err := config.Compaction(dir)
	if err != nil {
		return Explanation{}, fmt.Errorf("%w; nothing is compacted until this is fixed", err)
	}
	if offBy != "" {
		off := Step{Reason: offBy + " turns ds-compact off"}
		return Explanation{WithMod: off, HookOnly: off, Filter: off}, nil
	}
	e := claudecalls.ShellEvent(dir, text)
	w, hookErr := wrap(e.Shell)
	modErr := hookErr
	if reply, _ := checkPrefixed(e); reply.Objection != nil {
		hookErr = errors.New(objectionText(reply.Objection))
		modErr = hookErr
	} else if hookErr == nil {
		hookErr = Permit(w, e)
		_, noPrefix := claudecalls.PrefixScript(e)
		modErr = cmp.Or(Permit(w, claudecalls.FromMod(e)), noPrefix)
	}
	x := Explanation{
		Wrapped: w.Line, Families: w.Families,
		WithMod:  step(modErr, "once the client has permitted the line, unless a rule forbids the prefix or you have a shell prefix"),
		HookOnly: step(hookErr, "your settings allow it with and without the prefix; not in auto or plan mode"),
	}
	source, err := Filterable(text, config.CompactCommands())
	x.Filter = filterStep(source, err)
	if err == nil && x.Families == nil {
		x.Families = []string{source.Family.Name}
	}
	if _, err := os.Stat(codex.Dir()); err == nil {
		e := codexcalls.ShellEvent(dir, text)
		w, err := wrap(e.Shell)
		if err == nil {
			err = Permit(w, e)
		}
		x.Codex = new(step(err, "no rule matches; not where you or a model review each command"))
	}
	return x, nil
}

func objectionText(o *hook.Objection) string {
	return "it is wrapped already, and gets \"" + string(o.Verdict) + "\". " + o.Reason
}

// Print writes the explanation for a person.
func (x Explanation) Print(w io.Writer) {
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "%-16s %s\n", label, console.Plain(text))
		}
	}
	say := func(s Step, yes, no string) string {
		if s.Depends {
			return "depends on the output: " + s.Reason
		}
		if s.Applies {
			return yes + ": " + s.Reason
		}
		return no + ": " + s.Reason
	}
	row("Format", strings.Join(x.Families, ", "))
	row("With the prefix", x.Wrapped)
	row("With the mod", say(x.WithMod, "wrapped", "not wrapped"))
	row("Without it", say(x.HookOnly, "wrapped", "not wrapped"))
	row("Its result", say(x.Filter, "filtered", "left alone"))
	if x.Codex != nil {
		row("In Codex", say(*x.Codex, "wrapped", "not wrapped"))
	}
}
