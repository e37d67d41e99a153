package restore

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// editors may take a program in any of their arguments.
	editors = []string{"sed", "gsed", "awk", "gawk", "mawk", "eval"}
	// interpreters take a program after a flag such as -c, or on stdin.
	interpreters = []string{"sh", "bash", "zsh", "dash", "ksh", "perl", "ruby", "node", "python", "python3", "php"}
)

// InCode returns the placeholders that stand in the text of a program for sed, a shell or the like. The shell hands
// their values over whole, but that program then reads them as its own code.
func InCode(line string) (placeholders []string) {
	found := uses(line)
	tree, err := parse(line, found)
	if err != nil {
		return nil // Command reports it
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		if statement, ok := node.(*syntax.Stmt); ok {
			for _, word := range codeOf(statement) {
				for _, u := range usesIn(word, found) {
					placeholders = append(placeholders, u.placeholder)
				}
			}
		}
		return true
	})
	return placeholders
}

// codeOf returns the words of a statement that another program will read as code.
func codeOf(statement *syntax.Stmt) []*syntax.Word {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok {
		return nil
	}
	for i, word := range call.Args {
		name := path.Base(literal(word))
		args := call.Args[i+1:]
		switch {
		case slices.Contains(editors, name):
			return args
		case slices.Contains(interpreters, name):
			return codeOfInterpreter(args, statement.Redirs)
		case i == 0 && !slices.Contains(runners, name):
			return nil
		}
	}
	return nil
}

func codeOfInterpreter(args []*syntax.Word, redirects []*syntax.Redirect) (code []*syntax.Word) {
	for i := 1; i < len(args); i++ {
		if isCodeFlag(literal(args[i-1])) {
			code = append(code, args[i])
		}
	}
	readsStdin := len(args) == 0 || literal(args[0]) == "-"
	for _, redirect := range redirects {
		if readsStdin && redirect.Hdoc != nil {
			code = append(code, redirect.Hdoc)
		}
	}
	return code
}

// isCodeFlag recognises the flags of sh -c, perl -e and php -r, also at the end of a group such as -pe.
func isCodeFlag(word string) bool {
	return strings.HasPrefix(word, "-") && strings.ContainsAny(word[len(word)-1:], "cer")
}

// leavingWords let a command act outside the directory in which it starts.
var leavingWords = []string{"git", "cd", "pushd", "..", "GIT_DIR", "GIT_WORK_TREE"}

// MayLeave reports whether a line that starts in a worktree could act on the main checkout.
func MayLeave(line, worktree, checkout string) bool {
	rest := strings.ReplaceAll(line, worktree, "")
	words := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(" \t\n;|&()'\"`=/", r) })
	leaves := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(leavingWords, word) })
	return leaves || strings.Contains(rest, checkout)
}
