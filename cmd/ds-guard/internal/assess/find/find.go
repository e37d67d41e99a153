// Package find works out which files a find command would act on, without running it. Start with [Parse].
package find

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/paths"
	"downshift/cmd/ds-guard/internal/assess/report"
	"downshift/cmd/ds-guard/internal/assess/script"
)

// Search is the command line of find.
type Search struct {
	Roots []script.Word
	// Narrow is set when the expression picks files by more than their type and depth.
	Narrow bool
	// Deletes is set when find itself removes the files, with -delete.
	Deletes            bool
	MinDepth, MaxDepth int
	expression         []string
}

var (
	// actions do something with a file.
	actions = []string{"-delete", "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "-printf"}
	// broadTests do not make a search narrow.
	broadTests = []string{"-depth", "-d", "-xdev", "-mount", "-follow", "-mindepth", "-maxdepth", "-type", "-a", "-and", "-ls"}
	// valued are the tests and actions that take one value.
	valued = []string{
		"-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-regextype", "-type", "-mindepth",
		"-maxdepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer", "-newermt", "-size", "-user",
		"-group", "-perm", "-printf", "-links", "-inum",
	}
)

// maxExpression is the most words of an expression that are evaluated. A longer one is taken to match every file.
const maxExpression = 200

// Parse reads the arguments of find.
func Parse(args []script.Word) Search {
	s := Search{MaxDepth: 1 << 30}
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x"}, args[0].Text) {
		args = args[1:]
	}
	for len(args) > 0 && !startsExpression(args[0].Text) {
		s.Roots = append(s.Roots, args[0])
		args = args[1:]
	}
	if s.Roots == nil {
		s.Roots = []script.Word{{Text: "."}}
	}
	for i := 0; i < len(args); i++ {
		test := args[i].Text
		s.expression = append(s.expression, test)
		if !isAction(test) && !slices.Contains(broadTests, test) {
			s.Narrow = true
		}
		switch {
		case test == "-delete":
			s.Deletes = true
		case slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, test):
			for i < len(args) && !endsCommand(args, i) {
				i++
			}
		case slices.Contains(valued, test) && i+1 < len(args):
			i++
			s.addValue(test, args[i])
		}
	}
	if len(s.expression) > maxExpression {
		s.expression = nil
	}
	if !slices.ContainsFunc(s.expression, isAction) {
		s.expression = slices.Concat([]string{"("}, s.expression, []string{")", "-print"})
	}
	return s
}

func startsExpression(arg string) bool {
	return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!"
}

// endsCommand reports whether an argument ends the command of -exec. A plus does so only after the braces.
func endsCommand(args []script.Word, i int) bool {
	return args[i].Text == ";" || args[i].Text == "+" && args[i-1].Text == "{}"
}

func isAction(word string) bool { return slices.Contains(actions, word) }

func (s *Search) addValue(test string, w script.Word) {
	value := w.Text
	if w.Unknown {
		value = w.Pattern
	}
	s.expression = append(s.expression, value)
	if n, err := strconv.Atoi(value); err == nil {
		switch test {
		case "-maxdepth":
			s.MaxDepth = n
		case "-mindepth":
			s.MinDepth = n
		}
	}
}

// OnlyEmpty reports whether the search picks nothing but empty files and directories.
func (s Search) OnlyEmpty() bool {
	return s.requires(func(string) bool { return true }, "-empty")
}

// OnlyDirsOrLinks reports whether the search picks no regular file.
func (s Search) OnlyDirsOrLinks() bool {
	return s.requires(func(kind string) bool { return kind == "d" || kind == "l" }, "-type")
}

// OnlyNamed reports whether the search picks only files that match a pattern for their name, and accept approves of it.
func (s Search) OnlyNamed(accept func(pattern string) bool) bool {
	return s.requires(accept, "-name", "-iname")
}

// requires reports whether every file must pass one of the tests, where accept approves of the word that follows it.
func (s Search) requires(accept func(value string) bool, tests ...string) bool {
	if slices.Contains(s.expression, "-o") || slices.Contains(s.expression, "-or") {
		return false
	}
	for i, test := range s.expression {
		negated := i > 0 && (s.expression[i-1] == "!" || s.expression[i-1] == "-not")
		if !negated && slices.Contains(tests, test) && i+1 < len(s.expression) && accept(s.expression[i+1]) {
			return true
		}
	}
	return false
}

// Files returns the files below root that the search may act on; spelled is the root as the command wrote it.
// Directories count only with recursive, which says that the action also takes their content. The walk is charged to r.
func (s Search) Files(root, spelled string, recursive bool, r *report.Builder) []string {
	info, err := os.Lstat(root)
	if err != nil {
		return nil
	}
	w := walk{Search: s, recursive: recursive, report: r}
	w.visit(root, strings.TrimSuffix(spelled, "/"), info.IsDir(), 0)
	return w.files
}

// walk collects the files of one search. It reads each directory once and asks the disk nothing about a file.
type walk struct {
	Search
	recursive bool
	report    *report.Builder
	files     []string
}

// visit applies the expression to a file and to what lies below it. Printed is the file as find would print it.
func (w *walk) visit(file, printed string, isDir bool, depth int) {
	e := evaluation{rest: w.expression, path: printed, dir: isDir}
	if depth >= w.MinDepth {
		e.alternatives(true)
	}
	if e.acted && (!isDir || w.recursive && depth > 0) {
		w.files = append(w.files, file)
		return
	}
	if !isDir || e.pruned || depth >= w.MaxDepth {
		return
	}
	if paths.IsCache(file) || strings.HasSuffix(printed, ".git/objects") {
		return
	}
	for _, entry := range paths.List(file, w.report) {
		w.visit(file+string(filepath.Separator)+entry.Name(), printed+"/"+entry.Name(), entry.IsDir(), depth+1)
	}
}
