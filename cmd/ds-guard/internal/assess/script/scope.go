package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// scope is the state of one shell. Copying it makes a subshell.
type scope struct {
	dir, previousDir string
	// doubtful is set after a cd that may fail, and exits under set -e.
	doubtful, exits bool
	variables       *variable
	arguments       []Word
	input           *Stream
	place           Place
	// route is the arguments of the wrappers that led to the place.
	route  string
	absent string
	// placeholder stands for item in what xargs or find starts.
	placeholder string
	item        Word
	// repeats is how often the enclosing loops are being followed.
	repeats int
	piped   bool
}

// variable is a link in a list that subshells share. Several values are the elements of an array, or the
// alternatives that branches left behind.
type variable struct {
	name     string
	values   []Word
	exported bool
	next     *variable
}

func (sc *scope) set(name string, exported bool, values ...Word) {
	sc.variables = &variable{name, values, exported, sc.variables}
}

func (sc *scope) path(w Word) string {
	switch {
	case w.Pattern != "" || w.Text == "" || sc.place != Here:
		return ""
	case filepath.IsAbs(w.Text) || w.Text[0] == '/':
		return filepath.Clean(w.Text)
	case sc.dir == "":
		return ""
	}
	return filepath.Join(sc.dir, w.Text)
}

// lookup returns the values of a variable. The hook's own environment is not the agent's shell, and may hold
// secrets, so only the few variables that name well-known directories come from outside the line.
func (w *walker) lookup(name string, sc *scope) ([]Word, bool) {
	for v := sc.variables; v != nil && w.spend(1); v = v.next {
		if v.name == name {
			return v.values, true
		}
	}
	value := ""
	switch name {
	case "@", "*":
		return sc.arguments, sc.arguments != nil
	case "1", "2", "3", "4", "5", "6", "7", "8", "9":
		if n := int(name[0] - '0'); n <= len(sc.arguments) {
			return sc.arguments[n-1 : n], true
		}
	case "HOME":
		if value = w.home; sc.place != Here {
			value = "~"
		}
	case "USER", "LOGNAME":
		if sc.place == Here && w.home != "" {
			value = filepath.Base(w.home)
		}
	case "PWD":
		value = sc.dir
	case "OLDPWD":
		value = sc.previousDir
	case "TMPDIR":
		value = os.TempDir()
	case "CLAUDE_PROJECT_DIR":
		value = os.Getenv(name)
	}
	return []Word{{Text: value}}, value != ""
}

// merge leaves in sc what may hold after exactly one of the outcomes, each of which began as a copy of sc.
func (w *walker) merge(sc *scope, outcomes ...scope) {
	before := sc.variables
	for _, outcome := range outcomes {
		for v := outcome.variables; v != before && v != nil && w.spend(stepCost); v = v.next {
			var values []Word
			for i := range outcomes {
				some, ok := w.lookup(v.name, &outcomes[i])
				if !ok {
					some = []Word{unknown("$"+v.name, nil)}
				}
				for _, value := range some {
					if w.spend(1+len(values)) && !slices.Contains(values, value) {
						values = append(values, value)
					}
				}
			}
			sc.set(v.name, v.exported, values...)
		}
	}
	sc.dir, sc.doubtful = outcomes[0].dir, outcomes[0].doubtful
	if slices.ContainsFunc(outcomes, func(o scope) bool { return o.dir != sc.dir }) {
		sc.dir = ""
	}
}

// builtin applies what a command does to the shell's own state.
func (w *walker) builtin(c *Command, sc *scope) {
	switch c.Name {
	case "cd", "pushd":
		to := ParseOptions(c.Args).Operands
		switch {
		case len(to) == 0:
			w.changeDir(Word{Text: w.home}, sc)
		case to[0].Text == "-":
			w.changeDir(Word{Text: sc.previousDir}, sc)
		case len(to) > 1:
			w.changeDir(Word{}, sc)
		default:
			w.changeDir(to[0], sc)
		}
	case "popd":
		sc.dir, sc.previousDir = sc.previousDir, ""
	case "mkdir":
		for _, dir := range ParseOptions(c.Args, "-m").Operands {
			w.remember(sc.path(dir), &Stream{})
		}
	case "set":
		o := LeadingOptions(c.Args, "-o")
		sc.exits = sc.exits || o.Has("-e") || strings.Contains(Join(c.Args), "errexit")
		if o.Dashes >= 0 {
			sc.arguments = o.Operands
		}
	case "shift":
		sc.arguments = sc.arguments[min(1, len(sc.arguments)):]
	case "unset":
		for _, name := range ParseOptions(c.Args).Operands {
			sc.set(name.Text, false, Word{})
		}
	case "read", "mapfile", "readarray":
		for _, name := range c.Args {
			sc.set(name.Text, false, items(c.Input, "$"+name.Text)...)
		}
	}
}

func (w *walker) changeDir(to Word, sc *scope) {
	sc.previousDir, sc.dir = sc.dir, sc.path(to)
	if sc.place != Here && to.Pattern == "" && strings.HasPrefix(to.Text, "/") {
		sc.dir = to.Text
		return
	}
	sc.doubtful = false
	if sc.dir != "" && w.written[sc.dir] == nil && !strings.Contains(sc.dir, freshName) && w.spend(32*stepCost) {
		info, err := os.Stat(sc.dir)
		sc.doubtful = err != nil || !info.IsDir()
	}
}

func (w *walker) remember(path string, content *Stream) {
	if path == "" || content == nil {
		return
	}
	if w.written == nil {
		w.written = map[string]*Stream{}
	}
	w.written[path] = content
}
