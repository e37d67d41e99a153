// Package agentfile finds and reads the Markdown files in which several clients define their subagents.
package agentfile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/smallfile"
)

const (
	// HeadLimit is how much of a file is read. Front matter with long examples in its description reaches several KiB.
	HeadLimit = 64 << 10
	// depthLimit ends a search in linked directories that form a loop.
	depthLimit = 6
)

// Agent is the front matter of an agent's file. No event shows it, and a model that a hook sets overrides it.
type Agent struct{ Name, Model, Effort string }

// Find looks for an agent in folders and files, in their order. An exact name anywhere wins over one that is only the
// same by [SameName].
func Find(paths []string, name string) (Agent, bool) {
	var best []Agent
	for _, path := range paths {
		like := agentsUnder(path, name, depthLimit)
		if exact := slices.DeleteFunc(slices.Clone(like), func(a Agent) bool { return a.Name != name }); len(exact) > 0 {
			best = exact
			break
		}
		best = append(best, like...)
	}
	if best == nil {
		return Agent{}, false
	}
	// We cannot know which of two equal matches the client takes, so we assume one that sets a model.
	return best[max(0, slices.IndexFunc(best, func(a Agent) bool { return a.Model != "" }))], true
}

func agentsUnder(path, name string, depth int) []Agent {
	if base, ok := strings.CutSuffix(filepath.Base(path), ".md"); ok {
		head, _ := smallfile.Head(path, HeadLimit)
		a, ok := Parse(string(head))
		a.Name = cmp.Or(a.Name, base)
		if ok && SameName(a.Name, name) {
			return []Agent{a}
		}
		return nil
	}
	if depth == 0 {
		return nil
	}
	entries, _ := os.ReadDir(path)
	var matches []Agent
	for _, entry := range entries {
		matches = append(matches, agentsUnder(filepath.Join(path, entry.Name()), name, depth-1)...)
	}
	return matches
}

// Parse reads the three plain keys that matter from YAML front matter.
func Parse(text string) (a Agent, ok bool) {
	first, text, _ := strings.Cut(strings.TrimLeft(text, "\ufeff \r\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return a, false
	}
	var open *string // a key whose value is on the next line
	for line := range strings.Lines(text) {
		if strings.TrimRight(line, " \t\r\n") == "---" {
			return a, true
		}
		if open != nil && line[0] == ' ' {
			*open = yamlScalar(line)
		}
		open = nil
		key, value, _ := strings.Cut(line, ":")
		switch strings.Trim(strings.TrimRight(key, " "), `"'`) {
		case "name":
			open = &a.Name
		case "model":
			open = &a.Model
		case "effort":
			open = &a.Effort
		default:
			continue
		}
		*open = yamlScalar(value)
		if *open != "" {
			open = nil
		}
	}
	return a, false
}

func yamlScalar(text string) string {
	text, _, _ = strings.Cut(" "+text, " #")
	text = strings.Trim(text, " \t\r\n\"'")
	switch text {
	case "null", "~", ">", ">-", "|", "|-":
		return ""
	}
	return text
}

// SameName compares names as Claude Code does: "My Agent" finds my-agent.
func SameName(a, b string) bool {
	squeeze := func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' {
			return -1
		}
		return r
	}
	return strings.EqualFold(strings.Map(squeeze, a), strings.Map(squeeze, b))
}
