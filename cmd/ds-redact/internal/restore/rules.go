package restore

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/pkg/hook"
	"downshift/pkg/shell"
)

// UnderRules is [Command] for a client that checks the rewritten line against the user's rules. It adds only
// assignments, which the rules do not see as commands. It fails if the rules could treat any command of the line
// differently than before.
func UnderRules(line string, rules hook.Rules, fileOf func(placeholder string) (string, error)) (string, error) {
	var prelude strings.Builder
	rewritten, err := useVariables(line, func(placeholder string) (string, error) {
		path, err := fileOf(placeholder)
		// The variable is named after the placeholder's digits, so that an "always allow" for one value does not cover another.
		variable := "ds_" + strings.TrimSuffix(placeholder[strings.LastIndexByte(placeholder, '-')+1:], "]")
		// ${name:?} ends the line if the value is empty, as it is when the file is missing or the shell has no $(<FILE).
		fmt.Fprintf(&prelude, "%[1]s=$(<%[2]s); %[1]s=${%[1]s:?}; ", variable, shell.Quote(path))
		return variable, err
	})
	if err != nil {
		return "", err
	}
	before, _ := subjects(line) // useVariables has parsed it already
	after, err := subjects(rewritten)
	if err != nil || len(before) != len(after) {
		return "", errNoVariable
	}
	for i, old := range before {
		why := ""
		if verdictOf(rules, old.text) != verdictOf(rules, after[i].text) {
			why = "a rule depends on the place where it stands"
		} else if !slices.Equal(old.words, after[i].words) {
			why = rules.Opaque(old.words)
		}
		if why != "" {
			return "", fmt.Errorf("restoring a placeholder could change what the user's rules decide: %s. "+
				"Refer to the value by its file or variable instead", why)
		}
	}
	return prelude.String() + rewritten, nil
}

func verdictOf(rules hook.Rules, text string) hook.Verdict {
	if o := rules.Object(text); o != nil {
		return o.Verdict
	}
	return ""
}

// A subject is a text that rules may be matched against.
type subject struct {
	text  string
	words []string
}

// subjects returns each command of a line as it is written, alone and with its redirections.
func subjects(line string) (all []subject, err error) {
	tree, err := parse(line, uses(line))
	if err != nil {
		return nil, err
	}
	source := func(from, to syntax.Pos) string { return line[from.Offset():max(from.Offset(), to.Offset())] }
	syntax.Walk(tree, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			return true
		}
		call, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			return true
		}
		alone := subject{text: source(call.Pos(), call.End())}
		for _, word := range call.Args {
			alone.words = append(alone.words, source(word.Pos(), word.End()))
		}
		end := call.End()
		for _, r := range statement.Redirs {
			if r.End().After(end) {
				end = r.End()
			}
		}
		all = append(all, alone, subject{text: source(statement.Pos(), end)})
		return true
	})
	return all, nil
}
