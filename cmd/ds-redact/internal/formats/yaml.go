package formats

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const useYAMLQuotes = "this kind of YAML string cannot hold it. Put the whole string in double quotes"

// commandKeys are the keys under which CI systems and the like keep shell code.
var commandKeys = []string{"run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "shell"}

func yamlFile(text string) map[string]quoting {
	r := yamlReader{quotings: eachMark(text, func(mark) quoting { return comment }), lines: map[string]mark{}}
	for _, m := range marksIn(text) {
		r.lines[m.name] = m
	}
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return r.quotings
		} else if err != nil { // such as a Helm template
			return wholeValues(text, beforeYAMLValue())
		}
		r.walk(&document, "", false)
	}
}

// composeFile is YAML in whose strings Docker Compose expands variables.
func composeFile(text string) map[string]quoting {
	dollars := quoting{name: "Compose", spell: func(value string) (string, error) {
		if strings.Contains(value, "$$") {
			return "", errors.New("it may be escaped for Compose already. Have a command copy its line from the file that has it")
		}
		return strings.ReplaceAll(value, "$", "$$"), nil
	}}
	quotings := yamlFile(text)
	for name, q := range quotings {
		quotings[name] = q.holding(dollars)
	}
	return quotings
}

type yamlReader struct {
	quotings map[string]quoting
	lines    map[string]mark // each mark as it stands in the file
}

// walk places the marks of a node, which stands under a key, and perhaps inside [...] or {...}.
func (r yamlReader) walk(n *yaml.Node, key string, inFlow bool) {
	for _, m := range marksIn(n.Value) {
		inner := inString(m)
		if n.Value != m.name && slices.Contains(commandKeys, key) {
			inner = code
		}
		r.quotings[m.name] = r.scalar(n, m, inFlow).holding(inner)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode {
			key = n.Content[i-i%2].Value
		}
		r.walk(child, key, inFlow || n.Style&yaml.FlowStyle != 0)
	}
}

func (r yamlReader) scalar(n *yaml.Node, m mark, inFlow bool) quoting {
	isWhole := n.Value == m.name
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return escaping(`YAML "`, func(value string) string {
			if isWhole || !hasOuterSpace(value) {
				return withBackslashes(value)
			}
			return strings.ReplaceAll(withBackslashes(value), " ", `\u0020`) // YAML drops spaces at the ends of a line
		})
	case n.Style&yaml.SingleQuotedStyle != 0:
		q := limited("YAML '", fitsYAMLLine, useYAMLQuotes).then(strings.NewReplacer("'", "''").Replace)
		if isWhole {
			q.requote = inDoubleQuotes
		}
		return q
	case n.Style&yaml.LiteralStyle != 0:
		line := r.lines[m.name].before
		indent := line[:max(0, len(line)-len(m.before))]
		fits := func(value string) bool { return fitsYAMLLine(strings.ReplaceAll(value, "\n", " ")) }
		return limited("YAML |", fits, useYAMLQuotes).then(strings.NewReplacer("\n", "\n"+indent).Replace)
	case n.Style&yaml.FoldedStyle != 0:
		return limited("YAML >", fitsYAMLLine, useYAMLQuotes)
	}
	name := "YAML plain"
	if inFlow {
		name = "YAML flow"
	}
	return quoting{name: name, spell: func(value string) (string, error) {
		needsNoQuotes := isPlain(value) && readsAsItself(value, inFlow)
		switch {
		case isWhole && !needsNoQuotes:
			return inDoubleQuotes(value)
		case !fitsYAMLLine(value) || !readsAsItself(strings.Replace(n.Value, m.name, value, 1), inFlow):
			return "", errors.New(useYAMLQuotes)
		}
		return value, nil
	}}
}

func hasOuterSpace(value string) bool { return value != strings.TrimSpace(value) }

func fitsYAMLLine(value string) bool { return without("")(value) && !hasOuterSpace(value) }

// readsAsItself reports whether a text without quotes is that same string in YAML, and not a number or a structure.
func readsAsItself(text string, inFlow bool) bool {
	source := "- " + text
	if inFlow {
		source = "[" + text + " ]"
	}
	var list []any
	return yaml.Unmarshal([]byte(source), &list) == nil && len(list) == 1 && list[0] == any(text)
}
