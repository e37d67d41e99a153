package family

import "strings"

const (
	// maxTasks bounds the prefixes that are followed at once. The lines of any more are kept.
	maxTasks = 512
	// maxPrefix is the length of the longest prefix.
	maxPrefix = 200
)

// prefixReader reads the output of a script that may start a task runner, which puts a task's name before each of
// that task's lines. Each prefix has a reader and a lane of its own, so tasks may be interleaved.
type prefixReader struct {
	plain Reader // reads the lines without a prefix, in lane 0
	busy  bool   // plain is following a run, so a prefix is only text that a test printed
	tasks map[string]*taskReader
	last  *taskReader // read the latest line; nil if plain did
	lanes Lane        // how many lanes have been given out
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
	if end := prefixEnd(line); end > 0 {
		return r.readPrefixed(line, end, held)
	}
	if isTurboProgress(line) {
		return Drop
	}
	return r.readPlain(line, held)
}

// readPrefixed reads a line that may have a prefix before the space at end.
func (r *prefixReader) readPrefixed(line string, end int, held Held) Verdict {
	p, ok := cutPrefix(line, end)
	if !ok {
		return r.readPlain(line, held)
	}
	task := r.tasks[p.name]
	announced := p.announces || task != nil && task.announced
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
func (r *prefixReader) addTask(p prefixed) *taskReader {
	// Without its announcement, pnpm's prefix could be any two words, such as "fatal error: ".
	doubtful := p.tool == byPnpm && !p.announces && !strings.Contains(firstWord(p.name), "/")
	if doubtful || len(r.tasks) >= maxTasks {
		return nil
	}
	r.lanes++
	task := &taskReader{lane: r.lanes, announced: p.announces, output: &scriptReader{}}
	if !p.announces {
		task.output = newGapReader(task.output, nil)
	}
	r.tasks[strings.Clone(p.name)] = task
	return task
}

// A taskTool is a task runner with a form of prefix of its own.
type taskTool uint8

const (
	byTurbo taskTool = iota // "@shop/cart:test: text"
	byPnpm                  // "packages/cart test: text"
	byLerna                 // "@shop/cart: text"
	byMise                  // "[test] text"
)

// prefixed is a line of a task.
type prefixed struct {
	name, text string
	tool       taskTool
	announces  bool // the line is the task runner's own, and says that the task starts
}

// prefixEnd returns the index of the space after a line's first or second word, if that word ends as a prefix does,
// and otherwise 0. Every line of a script comes here, and most go no further.
func prefixEnd(line string) int {
	if line[0] == ' ' {
		return 0
	}
	words := 0
	for i := 1; i < min(len(line), maxPrefix) && words < 2; i++ {
		if line[i] != ' ' {
			continue
		}
		if last := line[i-1]; last == ':' || last == ']' || last == '$' {
			return i
		}
		words++
	}
	return 0
}

// cutPrefix splits a line at the space at end, and reports whether it has the form of a task's.
func cutPrefix(line string, end int) (prefixed, bool) {
	prefix, text := line[:end], line[end+1:]
	name, mark := prefix[:end-1], prefix[end-1]
	if _, script, twoWords := strings.Cut(name, " "); twoWords {
		return prefixed{name, text, byPnpm, mark == '$'}, mark != ']' && startsWithLetter(script)
	}
	if mark == ']' {
		return prefixed{prefix, text, byMise, strings.HasPrefix(text, "$ ")}, prefix[0] == '[' && startsWithLetter(prefix[1:])
	}
	if _, task, hasTask := strings.Cut(name, ":"); hasTask {
		return prefixed{prefix, text, byTurbo, isTurboStart(text)}, mark == ':' && startsWithLetter(task)
	}
	// Only a scope tells a package's name from a word such as "error".
	return prefixed{prefix, text, byLerna, false}, mark == ':' && prefix[0] == '@' && strings.Contains(name, "/")
}

func startsWithLetter(s string) bool {
	return s != "" && ('a' <= s[0] && s[0] <= 'z' || 'A' <= s[0] && s[0] <= 'Z')
}
