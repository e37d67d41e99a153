package script

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// scope is the state of one shell. Copying it makes a subshell.
type scope struct {
	// dir is the working directory, and previousDir is where "cd -" leads. Each is "" when it cannot be known.
	dir, previousDir string
	// cdMayFail is set after a cd to a directory that does not exist yet.
	cdMayFail bool
	// exitsOnError is set by set -e, and pipefail by set -o pipefail.
	exitsOnError, pipefail bool
	variables              *variable
	// arguments are $1, $2 and so on.
	arguments []Word
	input     *Stream
	place     Place
	// wrapperArgs holds the arguments of the wrappers that started this shell, such as the host of ssh.
	wrapperArgs string
	// absent is a file that a test has just shown not to exist.
	absent string
	// placeholder is the text, such as {}, that xargs or find replaces by item.
	placeholder string
	item        Word
	// repeats is how many times the enclosing loops follow their body.
	repeats int
	// loopNames holds the variables that the enclosing loops may set, among other words of theirs.
	loopNames []string
	// piped is set in a stage of a pipeline.
	piped bool
}

// variable is a link in a list of assignments, newest first, whose tail a subshell shares with its parent. Several
// values are the elements of an array, or what the different branches of an if or a case assigned.
type variable struct {
	name     string
	values   []Word
	exported bool
	next     *variable
}

func (sc *scope) set(name string, exported bool, values ...Word) {
	sc.variables = &variable{name, values, exported, sc.variables}
}

// path returns the absolute path on this machine that a word names, or "" when that cannot be known.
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
		value = w.home
		if sc.place != Here {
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

// merge joins branches, of which only one runs. Each outcome began as a copy of sc. Afterwards a variable in sc has the
// values of all outcomes, and the directory is known only if they agree on it.
func (w *walker) merge(sc *scope, outcomes ...scope) {
	before := sc.variables
	for _, outcome := range outcomes {
		for v := outcome.variables; v != before && v != nil && w.spend(stepCost); v = v.next {
			sc.set(v.name, v.exported, w.possibleValues(v.name, outcomes)...)
		}
	}
	sc.dir = outcomes[0].dir
	sc.cdMayFail = outcomes[0].cdMayFail
	if slices.ContainsFunc(outcomes, func(o scope) bool { return o.dir != sc.dir }) {
		sc.dir = ""
	}
}

// possibleValues returns each value that a variable has in any of the outcomes, once.
func (w *walker) possibleValues(name string, outcomes []scope) []Word {
	var values []Word
	for i := range outcomes {
		some, ok := w.lookup(name, &outcomes[i])
		if !ok {
			some = []Word{unknown("$"+name, nil)}
		}
		for _, value := range some {
			if w.spend(1+len(values)) && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
	}
	return values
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
		sc.dir = sc.previousDir
		sc.previousDir = ""
	case "mkdir":
		for _, dir := range ParseOptions(c.Args, "-m").Operands {
			w.remember(sc.path(dir), &Stream{})
			w.rememberDir(c.Spelled(dir))
		}
	case "set":
		o := LeadingOptions(c.Args, "-o")
		sc.setOptions(c.Args)
		if o.Dashes >= 0 {
			sc.arguments = o.Operands
		}
	case "setopt":
		sc.setOptions(append([]Word{{Text: "-o"}}, c.Args...))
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

// setOptions applies the options of set, or of a new shell, that decide whether a failure ends the script.
func (sc *scope) setOptions(args []Word) {
	on := true
	for _, arg := range args {
		switch name := strings.ToLower(strings.ReplaceAll(arg.Text, "_", "")); {
		case name == "--":
			return
		case name == "errexit":
			sc.exitsOnError = on
		case name == "pipefail":
			sc.pipefail = on
		case strings.HasPrefix(name, "+") || strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "--"):
			on = name[0] == '-'
			if strings.Contains(arg.Text, "e") {
				sc.exitsOnError = on
			}
		}
	}
}

func (w *walker) changeDir(to Word, sc *scope) {
	sc.previousDir = sc.dir
	sc.dir = sc.path(to)
	if sc.place != Here && to.Pattern == "" && strings.HasPrefix(to.Text, "/") {
		sc.dir = to.Text
		return
	}
	sc.cdMayFail = false
	madeByLine := w.written[sc.dir] != nil || strings.Contains(sc.dir, mktempName)
	if sc.dir != "" && !madeByLine && w.spend(32*stepCost) {
		info, err := os.Stat(sc.dir)
		sc.cdMayFail = err != nil || !info.IsDir()
	}
}

// remember records what the line has written to a path.
func (w *walker) remember(path string, content *Stream) {
	if path == "" || content == nil {
		return
	}
	if w.written == nil {
		w.written = map[string]*Stream{}
	}
	w.written[path] = content
}
