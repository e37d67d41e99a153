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
	if r.busy {
		return r.readPlain(line, held)
	}
	if line == Unreadable {
		r.warnTasks(held)
	}
	p, ok := cutPrefix(line)
	if !ok {
		if isTurboProgress(line) {
			return Drop
		}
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

// cutPrefix splits a line that has the form of a task's.
func cutPrefix(line string) (prefixed, bool) {
	end := strings.IndexByte(line, ' ')
	if end < 1 || end > maxPrefix {
		return prefixed{}, false
	}
	word, text := line[:end], line[end+1:]
	switch word[end-1] {
	case ']':
		return prefixed{word, text, byMise, strings.HasPrefix(text, "$ ")}, word[0] == '[' && startsWithLetter(word[1:])
	case ':':
		_, task, _ := strings.Cut(word, ":")
		if task == "" { // Only a scope tells a package's name from a word such as "error".
			return prefixed{word, text, byLerna, false}, word[0] == '@' && strings.Contains(word, "/")
		}
		return prefixed{word, text, byTurbo, isTurboStart(text)}, startsWithLetter(task)
	}
	mark := strings.IndexByte(text, ' ') - 1
	if mark < 1 || mark > maxPrefix || text[mark] != ':' && text[mark] != '$' {
		return prefixed{}, false
	}
	return prefixed{line[:end+1+mark], text[mark+2:], byPnpm, text[mark] == '$'}, startsWithLetter(text)
}

func startsWithLetter(s string) bool {
	return s != "" && ('a' <= s[0] && s[0] <= 'z' || 'A' <= s[0] && s[0] <= 'Z')
}
