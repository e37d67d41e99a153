package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
	"downshift/cmd/ds-compact/internal/taskline"
)

// taskReader reads the lines of one task of a task runner: first those that only say what starts, then its output.
type taskReader struct {
	lane      Lane
	output    Reader
	announced bool // the task's first line was seen
	cached    bool // Turborepo replays the task, which it does only for one that passed

	// opening holds the lines that give the task's folder and command. They stay if the task prints anything.
	opening     span
	started     bool // the opening is over
	wantCommand bool // the previous line is one that the echo of a command follows
}

func (r *taskReader) read(p taskline.Line, held Held) Verdict {
	if !r.started {
		if v, ok := r.readOpening(p, held); ok {
			return v
		}
		r.started = true
	}
	v := r.output.Read(p.Text, held)
	if v != Drop && v != Tentative {
		r.opening.settle(held, Keep)
	}
	return v
}

// readOpening reads the lines that come before any output of the task's own.
func (r *taskReader) readOpening(p taskline.Line, held Held) (Verdict, bool) {
	wantCommand := r.wantCommand
	r.wantCommand = false
	switch {
	case p.Announces && p.Tool == taskline.Mise:
		// A task that runs alone has no prefix on its output, so only this line says whose output that is.
		return Keep, true
	case p.Announces && p.Tool == taskline.Pnpm:
		return r.opening.add(held, Open), true
	case p.Announces:
		r.cached = strings.HasPrefix(p.Text, "cache hit")
		r.wantCommand = true
		return Drop, true
	case p.Tool == taskline.Pnpm && p.Text == "Done" && r.announced:
		r.opening.settle(held, Drop)
		return Drop, true
	case p.Tool != taskline.Turbo:
		return Keep, false
	}
	r.wantCommand = taskline.IsScriptBanner(p.Text)
	isCommand := wantCommand && match.HasAnyPrefix(p.Text, "> ", "$ ")
	if p.Text != "" && !r.wantCommand && !isCommand {
		return Keep, false
	}
	r.output.Read(p.Text, held) // Mocha is known by the blank lines before it.
	if r.cached {
		return Drop, true
	}
	return r.opening.add(held, Spare), true
}
