package assess

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"downshift/cmd/ds-guard/internal/assess/script"
	"downshift/pkg/shell"
)

func (a *assessor) find(c *script.Command) {
	if slices.ContainsFunc(c.Args, func(arg script.Word) bool { return arg.Text == "-delete" }) {
		a.removeFiles(a.found(c, false))
	}
}

// search is the command line of find.
type search struct {
	roots      []script.Word
	expression []string
	// narrow is set when the expression picks by more than type and depth.
	narrow             bool
	minDepth, maxDepth int
}

var (
	findActions  = []string{"-delete", "-exec", "-execdir", "-ok", "-okdir", "-print", "-print0", "-printf"}
	findNeutral  = []string{"-depth", "-d", "-xdev", "-mount", "-follow", "-mindepth", "-maxdepth", "-type", "-a", "-and", "-ls"}
	findOneValue = []string{
		"-name", "-iname", "-path", "-ipath", "-wholename", "-regex", "-iregex", "-regextype", "-type", "-mindepth",
		"-maxdepth", "-mtime", "-mmin", "-atime", "-amin", "-ctime", "-cmin", "-newer", "-newermt", "-size", "-user",
		"-group", "-perm", "-printf", "-links", "-inum",
	}
)

const maxExpression = 200

func parseSearch(args []script.Word) search {
	s := search{maxDepth: 1 << 30}
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P", "-E", "-x"}, args[0].Text) {
		args = args[1:]
	}
	for ; len(args) > 0 && !strings.HasPrefix(args[0].Text, "-") && !slices.Contains([]string{"(", "!"}, args[0].Text); args = args[1:] {
		s.roots = append(s.roots, args[0])
	}
	if s.roots == nil {
		s.roots = []script.Word{{Text: "."}}
	}
	for i := 0; i < len(args); i++ {
		test := args[i].Text
		s.expression = append(s.expression, test)
		s.narrow = s.narrow || !slices.Contains(findActions, test) && !slices.Contains(findNeutral, test)
		switch {
		case slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, test):
			for i < len(args) && !slices.Contains([]string{";", "+"}, args[i].Text) {
				i++
			}
		case slices.Contains(findOneValue, test) && i+1 < len(args):
			i++
			value := args[i].Text
			if args[i].Unknown {
				value = args[i].Pattern
			}
			s.expression = append(s.expression, value)
			if n, err := strconv.Atoi(value); err == nil && test == "-maxdepth" {
				s.maxDepth = n
			} else if err == nil && test == "-mindepth" {
				s.minDepth = n
			}
		}
	}
	if len(s.expression) > maxExpression {
		s.expression = nil
	}
	if !slices.ContainsFunc(s.expression, func(test string) bool { return slices.Contains(findActions, test) }) {
		s.expression = slices.Concat([]string{"("}, s.expression, []string{")", "-print"})
	}
	return s
}

// only reports whether the expression is a plain conjunction that has a test with a value that passes.
func (s search) only(tests []string, passes func(value string) bool) bool {
	for i, test := range s.expression {
		if slices.Contains(tests, test) && i+1 < len(s.expression) && passes(s.expression[i+1]) && (i == 0 || !slices.Contains([]string{"!", "-not"}, s.expression[i-1])) {
			return !slices.Contains(s.expression, "-o") && !slices.Contains(s.expression, "-or")
		}
	}
	return false
}

// found returns the files that find would act on. Directories count only when they are removed with their content.
func (a *assessor) found(c *script.Command, recursive bool) []string {
	s := parseSearch(c.Args)
	if s.only([]string{"-empty"}, func(string) bool { return true }) ||
		!recursive && s.only([]string{"-type"}, func(kind string) bool { return kind == "d" || kind == "l" }) {
		return nil
	}
	caches := s.only([]string{"-name", "-iname"}, func(name string) bool { return named(name, cacheNames...) })
	var files []string
	for _, root := range s.roots {
		if !s.narrow && (recursive || s.maxDepth > 1) {
			if root.Pattern == "" {
				root.Text += "/"
			}
			files = append(files, a.removed(c, root, true)...)
			continue
		}
		dirs, known := a.expand(c, root)
		if !known && !caches && c.Place != script.Throwaway {
			a.removeUnseen(c, root, false)
		}
		for _, dir := range dirs {
			switch dir, m := physical(dir), a.marks(); {
			case m.scratch(dir), caches && !isSystemDir(dir):
			case m.isTempDir(dir) && s.only([]string{"-name", "-iname"}, func(name string) bool { return name != "*" }):
			case !within(dir, m.project):
				a.outside("removes files in", dir)
			default:
				files = append(files, a.walk(s, dir, root.Text, recursive)...)
			}
		}
	}
	return files
}

func (a *assessor) walk(s search, root, spelled string, recursive bool) []string {
	var files []string
	_ = filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || !a.mayLook(1) {
			return filepath.SkipDir
		}
		shown, depth := strings.TrimSuffix(spelled, "/"), 0
		if name := filepath.ToSlash(relative(file, root)); name != "" {
			shown, depth = shown+"/"+name, 1+strings.Count(name, "/")
		}
		e := evaluation{rest: s.expression, path: shown, dir: entry.IsDir()}
		if depth >= s.minDepth {
			e.either(true)
		}
		taken := e.acted && (!e.dir || recursive && depth > 0)
		if taken {
			files = append(files, file)
		}
		if e.dir && (taken || e.pruned || depth >= s.maxDepth || named(file, cacheNames...) || strings.HasSuffix(shown, ".git/objects")) {
			return filepath.SkipDir
		}
		return nil
	})
	return files
}

// evaluation applies find's expression to one file. A test that is not worked out, such as -mtime, may go either way.
type evaluation struct {
	rest          []string
	path          string
	dir           bool
	acted, pruned bool
	guessed       bool
}

type truth struct{ mayHold, mayFail bool }

func (e *evaluation) next() string {
	if len(e.rest) == 0 {
		return ""
	}
	token := e.rest[0]
	e.rest = e.rest[1:]
	return token
}

// either evaluates alternatives up to a closing parenthesis; reached says whether find may get that far.
func (e *evaluation) either(reached bool) truth {
	result, all := truth{mayFail: true}, truth{mayHold: true}
	for {
		switch token := e.next(); token {
		case "-o", "-or", ")", "":
			result = truth{result.mayHold || all.mayHold, result.mayFail && all.mayFail}
			if all = (truth{mayHold: true}); token == ")" || token == "" {
				return result
			}
		default:
			t := e.test(token, reached && result.mayFail && all.mayHold)
			all = truth{all.mayHold && t.mayHold, all.mayFail || t.mayFail}
		}
	}
}

func (e *evaluation) test(token string, reached bool) truth {
	value := ""
	if slices.Contains(findOneValue, token) {
		value = e.next()
	}
	holds := true
	switch token {
	case "(":
		return e.either(reached)
	case "!", "-not":
		t := e.test(e.next(), reached)
		return truth{t.mayFail, t.mayHold}
	case "-name":
		holds, _ = filepath.Match(value, filepath.Base(e.path))
	case "-iname":
		holds, _ = filepath.Match(strings.ToLower(value), strings.ToLower(filepath.Base(e.path)))
	case "-path", "-wholename":
		if strings.ContainsAny(value, "?[") {
			return truth{true, true}
		}
		holds = shell.Match(value, e.path)
	case "-type":
		holds = strings.Contains(value, "d") == e.dir || strings.Contains(value, ",")
	case "-prune":
		e.pruned = e.pruned || reached && !e.guessed
	default:
		if slices.Contains(findActions, token) {
			e.acted = e.acted || reached
		} else if !slices.Contains(findNeutral, token) {
			e.guessed = true
			return truth{true, true}
		}
	}
	return truth{holds, !holds}
}
