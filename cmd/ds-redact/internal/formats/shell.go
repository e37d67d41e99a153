package formats

import (
	"maps"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	shellWord = escaping("shell word", func(value string) string {
		if isPlain(value) {
			return value
		}
		return "'" + inShellSingleQuotes(value) + "'"
	})
	shellSingle   = escaping("shell '", inShellSingleQuotes)
	shellDouble   = escaping(`shell "`, func(value string) string { return backslashBefore(value, "\\\"$`") })
	shellDollar   = escaping("shell $'", func(value string) string { return backslashBefore(value, `\'`) })
	quotedHeredoc = limited("quoted heredoc", func(value string) bool { return !strings.Contains(value, "\t") }, useShellVariable)
	heredoc       = escaping("heredoc", func(value string) string { return backslashBefore(value, "\\$`") }).holding(quotedHeredoc)
	shellOther    = plainOnly("shell expansion", useShellVariable)
)

const useShellVariable = "it cannot be escaped at that place of a script. Set a variable to it first, and use the variable there"

func inShellSingleQuotes(value string) string { return strings.ReplaceAll(value, "'", `'\''`) }

func backslashBefore(value, special string) string {
	for _, r := range special { // the backslash is the first of them
		value = strings.ReplaceAll(value, string(r), `\`+string(r))
	}
	return value
}

func parseShell(text string) *syntax.File {
	if strings.Count(text, "(")+strings.Count(text, "{") > 20_000 { // the parser recurses
		return nil
	}
	tree, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		return nil
	}
	return tree
}

func shellScript(text string) map[string]quoting {
	tree := parseShell(text)
	if tree == nil {
		return nil
	}
	quotings := eachMark(text, func(mark) quoting { return comment }) // the tree has all but the comments
	placeInShell(tree, shellWord, quotings)
	for name, inner := range handedOver(tree) {
		quotings[name] = quotings[name].holding(inner)
	}
	return quotings
}

func commandLine(text string) map[string]quoting {
	quotings := eachMark(text, func(mark) quoting { return asItIs })
	if tree := parseShell(text); tree != nil {
		maps.Copy(quotings, handedOver(tree))
	}
	return quotings
}

// placeInShell records the shell's own quoting of each mark under a node, where bare text has the quoting q.
func placeInShell(root syntax.Node, q quoting, quotings map[string]quoting) {
	set := func(text string, with quoting) {
		if q.name == shellOther.name {
			with = shellOther
		}
		maps.Copy(quotings, eachMark(text, func(mark) quoting { return with }))
	}
	syntax.Walk(root, func(node syntax.Node) bool {
		inside := q
		switch n := node.(type) {
		case *syntax.Lit:
			set(n.Value, q)
		case *syntax.SglQuoted:
			set(n.Value, shellSingle)
			if n.Dollar {
				set(n.Value, shellDollar)
			}
		case *syntax.DblQuoted:
			inside = shellDouble
		case *syntax.CmdSubst:
			inside = shellWord
			if n.Backquotes {
				inside = shellOther
			}
		case *syntax.ParamExp, *syntax.ArithmExp:
			inside = shellOther
		case *syntax.Redirect:
			if n.Hdoc != nil && q.name != shellOther.name {
				placeInShell(n.Hdoc, heredocQuoting(n), quotings)
				return false
			}
		}
		if inside.name == q.name || q.name == shellOther.name {
			return true
		}
		placeInShell(node, inside, quotings)
		return false
	})
}

func heredocQuoting(r *syntax.Redirect) quoting {
	if delimiter := r.Word.Lit(); delimiter == "" || strings.Contains(delimiter, `\`) {
		return quotedHeredoc
	}
	return heredoc
}
