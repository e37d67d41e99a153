// Package restore puts real values back where a tool needs them: in a command line as references that the shell
// resolves ([Command]), and in a file as the bytes themselves ([File]).
//
// A value that was read with escapes, such as JSON's \u0026, is restored to what it means. Its line may not tell what
// that is, as in KEY=a\b. Such a value can only go back into its own file, until a program has printed it alone.
// A value that a file already has at such a place keeps its bytes, and a UTF-16 file with a byte order mark keeps its
// encoding.
package restore

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"downshift/pkg/secrets"
	"downshift/pkg/shell"
)

// A use is a placeholder in a command line.
type use struct {
	start, end  int
	placeholder string
}

// uses finds the placeholders in a line, including those whose brackets are escaped as for sed or grep.
func uses(line string) (found []use) {
	const opening = "[REDACTED-"
	for at := 0; ; {
		i := strings.Index(line[at:], opening)
		if i < 0 {
			return found
		}
		u := use{start: at + i}
		at = u.start + len(opening)
		inner, _, closed := strings.Cut(line[u.start:min(len(line), u.start+100)], "]")
		u.end = u.start + len(inner) + 1
		u.placeholder = strings.TrimSuffix(inner, `\`) + "]"
		if m := secrets.Placeholders(u.placeholder); !closed || len(m) != 1 || m[0].Start != 0 {
			continue
		}
		if strings.HasSuffix(inner, `\`) && strings.HasSuffix(line[:u.start], `\`) {
			u.start--
		}
		found = append(found, u)
	}
}

// InCommand returns the placeholders in a command line.
func InCommand(line string) (placeholders []string) {
	for _, u := range uses(line) {
		placeholders = append(placeholders, u.placeholder)
	}
	return placeholders
}

// mask replaces each byte of a placeholder while a line is parsed. A dot means nothing to a shell, and it cannot become
// part of a variable's name.
const mask = "."

// parse reads a line with the given placeholders masked. The offsets in the tree are those of the line.
func parse(line string, found []use) (*syntax.File, error) {
	masked := []byte(line)
	for _, u := range found {
		copy(masked[u.start:], strings.Repeat(mask, u.end-u.start))
	}
	if strings.Count(line, "(")+strings.Count(line, "{") > 20_000 { // the parser recurses
		return nil, errors.New("it is nested too deeply")
	}
	return syntax.NewParser().Parse(strings.NewReader(string(masked)), "")
}

// An edit replaces a range of the line.
type edit struct {
	start, end int
	text       string
}

// Command returns the line with each placeholder as a shell variable, set in front of it from the file that fileOf
// names. The value is then never in the line, and needs no escaping. With a directory, the line runs there.
func Command(line, dir string, fileOf func(placeholder string) (string, error)) (string, error) {
	var prelude strings.Builder
	count := 0
	line, err := useVariables(line, func(placeholder string) (string, error) {
		path, err := fileOf(placeholder)
		count++
		variable := fmt.Sprintf("ds_value_%d", count)
		// An empty value in its place could be written over the real one, so a missing file ends the line.
		fmt.Fprintf(&prelude, "%s=$(command cat %s) || exit; ", variable, shell.Quote(path))
		return variable, err
	})
	if err != nil {
		return "", err
	}
	line = prelude.String() + line
	if dir != "" {
		line = fmt.Sprintf("(cd %s || exit; %s\n)", shell.Quote(dir), line)
	}
	if _, err := parse(line, uses(line)); err != nil {
		return "", errNoVariable
	}
	return line, nil
}

var errNoVariable = errors.New("a placeholder stands where the shell takes no variable")

// useVariables returns the line with each placeholder as a variable. It calls name once for each different placeholder.
func useVariables(line string, name func(placeholder string) (string, error)) (string, error) {
	found := uses(line)
	tree, err := parse(line, found)
	if err != nil {
		return "", fmt.Errorf("the command cannot be parsed (%w)", err)
	}
	variables := map[string]string{}
	for _, u := range found {
		if variables[u.placeholder] == "" {
			if variables[u.placeholder], err = name(u.placeholder); err != nil {
				return "", err
			}
		}
	}

	r := rewriter{line: line, uses: found, variables: variables}
	r.walk(tree, unquoted)
	if r.err != nil {
		return "", r.err
	}
	// The edits are made from the last to the first, so that none moves the place of another.
	slices.SortFunc(r.edits, func(a, b edit) int { return b.start - a.start })
	for _, e := range r.edits {
		line = line[:e.start] + e.text + line[e.end:]
	}
	return line, nil
}

// A quoting says how to write a variable's name at a place in a line.
type quoting string

const (
	unquoted     quoting = `"${%s}"`
	doubleQuoted quoting = `${%s}` // also in a heredoc
	singleQuoted quoting = `'"${%s}"'`
	dollarQuoted quoting = `'"${%s}"$'`
)

// A rewriter collects the edits that turn a line's placeholders into variables.
type rewriter struct {
	line      string
	uses      []use
	variables map[string]string
	edits     []edit
	err       error
}

func (r *rewriter) walk(root syntax.Node, q quoting) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.Lit:
			r.replace(n, q)
		case *syntax.SglQuoted:
			if n.Dollar {
				r.replace(n, dollarQuoted)
			} else {
				r.replace(n, singleQuoted)
			}
		case *syntax.DblQuoted:
			for _, part := range n.Parts {
				r.walk(part, doubleQuoted)
			}
			return false
		case *syntax.CmdSubst:
			for _, statement := range n.Stmts {
				r.walk(statement, unquoted)
			}
			return false
		case *syntax.Redirect:
			if n.Hdoc != nil {
				r.heredoc(n)
				return false
			}
		}
		return true
	})
}

// usesIn returns those of a line's uses that start inside a node.
func usesIn(n syntax.Node, all []use) []use {
	byStart := func(u use, offset int) int { return u.start - offset }
	first, _ := slices.BinarySearchFunc(all, int(n.Pos().Offset()), byStart)
	last, _ := slices.BinarySearchFunc(all, int(n.End().Offset()), byStart)
	return all[first:last]
}

// replace adds an edit for each placeholder in a node that holds only text.
func (r *rewriter) replace(n syntax.Node, q quoting) {
	for _, u := range usesIn(n, r.uses) {
		e := edit{u.start, u.end, r.reference(u, q)}
		before := r.line[:u.start]
		backslashes := len(before) - len(strings.TrimRight(before, `\`))
		escaped := backslashes%2 == 1 && q != singleQuoted
		expands := q == unquoted || q == doubleQuoted
		switch {
		case escaped && q == unquoted: // the backslash only escaped the placeholder's bracket, so it goes too
			e.start--
		case escaped: // the backslash was text, and must not now escape the start of the variable
			e.text = `\` + e.text
		case expands && strings.HasSuffix(before, "$") && !strings.HasSuffix(before, `\$`):
			r.err = errors.New("a placeholder follows a $")
		}
		r.edits = append(r.edits, e)
	}
}

// reference returns the text that expands to a placeholder's value under some quoting.
func (r *rewriter) reference(u use, q quoting) string {
	return fmt.Sprintf(string(q), r.variables[u.placeholder])
}

// heredoc replaces the placeholders in a heredoc. If its delimiter is quoted, the shell expands nothing in the body.
// The quotes are then taken off, and all else that the shell would now expand is escaped.
func (r *rewriter) heredoc(n *syntax.Redirect) {
	start, end := int(n.Word.Pos().Offset()), int(n.Word.End().Offset())
	delimiter := strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(r.line[start:end])
	if quoted := len(delimiter) < end-start; !quoted {
		r.walk(n.Hdoc, doubleQuoted)
		return
	}
	found := usesIn(n.Hdoc, r.uses)
	if len(found) == 0 {
		return
	}
	if shell.Quote(delimiter) != delimiter {
		r.err = errors.New("the heredoc's delimiter is not a plain word")
	}
	r.edits = append(r.edits, edit{start, end, delimiter})
	escape := strings.NewReplacer(`\`, `\\`, "$", `\$`, "`", "\\`").Replace
	body := edit{start: int(n.Hdoc.Pos().Offset()), end: int(n.Hdoc.End().Offset())}
	done := body.start
	for _, u := range found {
		body.text += escape(r.line[done:u.start]) + r.reference(u, doubleQuoted)
		done = u.end
	}
	body.text += escape(r.line[done:body.end])
	r.edits = append(r.edits, body)
}
