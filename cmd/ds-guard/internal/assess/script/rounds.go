package script

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/cmd/ds-guard/internal/assess/lazy"
)

var (
	// bareName matches a name that no $ expands, as a loop's own variable does where it is set, counted up or read.
	bareName = lazy.Regexp(`(?:^|[^\w${])([A-Za-z_]\w*)`)
	anyName  = lazy.Regexp(`\w+`)
	// newEachTime matches what may expand differently each time, whatever the loop sets.
	newEachTime = lazy.Regexp("\\$\\{?([0-9@*]|S?RANDOM|REPLY|SECONDS|EPOCH)|%N|\\$\\(|`")
	// steadyCommands print the same throughout a quick loop.
	steadyCommands = strings.NewReplacer("$(date", "", "`date", "", "$(pwd", "", "$(hostname", "", "$(whoami", "")
)

// inLoop calls follow for a loop, with the names that the loop may set noted in the scope.
func (w *walker) inLoop(loop syntax.Node, sc *scope, follow func()) {
	outer := sc.loopNames
	if source := w.sourceOf(loop); w.spend(4 * len(source)) {
		sc.loopNames = slices.Clip(outer)
		for _, match := range bareName().FindAllStringSubmatch(source, maxAlternatives) {
			sc.loopNames = append(sc.loopNames, match[1])
		}
	}
	follow()
	sc.loopNames = outer
}

// varies reports whether a word may expand differently in each round of a loop, xargs or find.
func (w *walker) varies(word *syntax.Word, sc *scope) bool {
	if sc.loopNames == nil && sc.placeholder == "" {
		return false
	}
	source := w.sourceOf(word)
	if !w.spend(len(source)) || newEachTime().MatchString(steadyCommands.Replace(source)) {
		return true
	}
	return slices.ContainsFunc(anyName().FindAllStringIndex(source, maxAlternatives), func(at []int) bool {
		expanded := strings.HasSuffix(source[:at[0]], "$") || strings.HasSuffix(source[:at[0]], "{")
		return expanded && (sc.placeholder != "" || slices.Contains(sc.loopNames, source[at[0]:at[1]]))
	})
}

// variableOf returns the name in $name or "${name}", and "" for the parts of any other word.
func variableOf(parts []syntax.WordPart) string {
	if len(parts) != 1 {
		return ""
	}
	switch n := parts[0].(type) {
	case *syntax.DblQuoted:
		return variableOf(n.Parts)
	case *syntax.ParamExp:
		if n.Param != nil && n.Exp == nil && n.Repl == nil && n.Slice == nil {
			return n.Param.Value
		}
	}
	return ""
}

// forgetCounter makes a variable unknown when the node is arithmetic that changes it, as i++ is.
func forgetCounter(node syntax.Node, sc *scope) {
	var changed syntax.ArithmExpr
	switch n := node.(type) {
	case *syntax.UnaryArithm:
		if n.Op == syntax.Inc || n.Op == syntax.Dec {
			changed = n.X
		}
	case *syntax.BinaryArithm:
		if slices.Contains([]syntax.BinAritOperator{syntax.Assgn, syntax.AddAssgn, syntax.SubAssgn, syntax.MulAssgn}, n.Op) {
			changed = n.X
		}
	}
	if word, ok := changed.(*syntax.Word); ok {
		name, _, _ := strings.Cut(word.Lit(), "=")
		sc.set(name, false, unknown("$"+name, nil))
	}
}

// Spelled returns the absolute path that a word names, with the parts that cannot be known as they were written.
func (c *Command) Spelled(w Word) string { return c.Path(Word{Text: w.Text}) }

// MadeDir reports whether an earlier command of the line may have made a directory at the path that a word spells.
func (c *Command) MadeDir(w Word) bool { return c.walker.dirs[c.Spelled(w)] }

// rememberDir records that mkdir makes a directory, and those above it.
func (w *walker) rememberDir(dir string) {
	for ; dir != "" && !w.dirs[dir] && w.spend(len(dir)); dir = filepath.Dir(dir) {
		w.dirs[dir] = true
	}
}
