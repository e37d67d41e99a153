package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
	"downshift/cmd/ds-compact/internal/taskline"
)

// maxTasks bounds the prefixes that are followed at once. The lines of any more are kept.
const maxTasks = 512

// prefixReader reads the output of a script that may start a task runner, which puts a task's name before each of
// that task's lines. Each prefix has a reader and a lane of its own, so tasks may be interleaved.
//
// The known prefixes are Turborepo's "@shop/cart:test: ", "packages/cart test: " of "pnpm -r", "[test] " of mise and Task,
// and "@shop/cart: " of "lerna --stream". Lerna's is known only for a package with a scope, and Docker Compose's not at all.
//
// Two of these tools also lose lines of their own. Turborepo loses its list of packages, "cache hit" and "cache miss", and
// a task's folder and command unless the task ran and printed something. pnpm loses "Done" and the command of a task that
// printed nothing.
type prefixReader struct {
	plain  Reader // reads the lines without a prefix, in lane 0
	busy   bool   // plain is following a run, so a prefix is only text that a test printed
	missed bool   // some lines of the tasks were cut away, or not read as theirs
	tasks  map[string]*taskReader
	last   *taskReader // read the latest line; nil if plain did
	lanes  Lane        // how many lanes have been given out
}

func newScriptReader() Reader {
	return &prefixReader{plain: &scriptReader{}, tasks: map[string]*taskReader{}}
}

func (r *prefixReader) Idle() bool { return !r.busy && (r.last == nil || r.last.output.Idle()) }

func (r *prefixReader) Read(line string, held Held) Verdict {
	if r.last != nil {
		r.last = nil
		held.Select(0)
	}
	if r.busy || line == "" {
		return r.readPlain(line, held)
	}
	if line == Unreadable {
		r.warnTasks(held)
	}
	if end := taskline.PrefixEnd(line); end > 0 {
		return r.readPrefixed(line, end, held)
	}
	if taskline.IsTurboProgress(line) {
		return Drop
	}
	return r.readPlain(line, held)
}

// readPrefixed reads a line that may have a prefix before the space at end.
func (r *prefixReader) readPrefixed(line string, end int, held Held) Verdict {
	p, ok := taskline.Cut(line, end)
	if !ok {
		return r.readPlain(line, held)
	}
	task := r.tasks[p.Name]
	announced := p.Announces || task != nil && task.announced
	// What only looks like a prefix may belong to another tool, as Maven's "[INFO] " does.
	if !announced {
		if v := r.readPlain(line, held); v != Keep || r.busy {
			return v
		}
	}
	if task == nil {
		task = r.addTask(p)
	}
	if task == nil {
		return Keep
	}
	r.last = task
	held.Select(task.lane)
	return task.read(p, held)
}

// readPlain reads a line that belongs to no task. Once a run starts there, the tasks are given up, since they will
// miss lines.
func (r *prefixReader) readPlain(line string, held Held) Verdict {
	v := r.plain.Read(line, held)
	r.busy = !r.plain.Idle()
	if r.busy && len(r.tasks) > 0 {
		for _, task := range r.tasks {
			held.Select(task.lane)
			held.Restore()
		}
		clear(r.tasks)
		r.missed = true
		held.Select(0)
	}
	return v
}

// warnTasks tells every task of a line that could not be read, since it may be any task's.
func (r *prefixReader) warnTasks(held Held) {
	for _, task := range r.tasks {
		held.Select(task.lane)
		task.output.Read(Unreadable, held)
	}
	held.Select(0)
}

// addTask returns nil if there is no room, or if the line is too weak a sign of a task.
func (r *prefixReader) addTask(p taskline.Line) *taskReader {
	// Without its announcement, pnpm's prefix could be any two words, such as "fatal error: ".
	doubtful := p.Tool == taskline.Pnpm && !p.Announces && !strings.Contains(match.FirstWord(p.Name), "/")
	if doubtful || len(r.tasks) >= maxTasks {
		return nil
	}
	r.lanes++
	task := &taskReader{lane: r.lanes, announced: p.Announces, output: &scriptReader{}}
	// Lerna and Task print no first line with the prefix, so a task of theirs starts where its prefix is first seen.
	neverAnnounced := p.Tool == taskline.Lerna || p.Tool == taskline.Mise
	if startSeen := p.Announces || neverAnnounced && !r.missed; !startSeen {
		task.output = newGapReader(task.output, nil)
	}
	r.tasks[strings.Clone(p.Name)] = task
	return task
}
