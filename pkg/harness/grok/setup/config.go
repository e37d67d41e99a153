package setup

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"downshift/pkg/harness/grok"
	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/tools"
)

const (
	blockBegin = "# >>> Downshift: ds-setup keeps this block. Add your own settings above it."
	blockEnd   = "# <<< Downshift"
	// enabledWord is among the written words when we made the subagents table. Unless that table says
	// enabled = true, some releases turn all subagents off.
	enabledWord = "subagents.enabled=true"
)

var rolePath = []string{"subagents", "roles", "explore"}

// configFormat is the format of config.toml, in which our part is the explore role's settings as key=value words.
type configFormat struct {
	wanted   string // the part, so that Warnings can tell when it is missing
	readOnly bool
}

func (configFormat) Name() string                   { return "grok-config" }
func (configFormat) Programs([]byte) tools.Programs { return nil }

func (configFormat) Part(_ string, text []byte) ([]byte, error) {
	doc, _ := tomlfile.Parse(text)
	words := slices.DeleteFunc(writtenWords(doc), func(word string) bool { return word == enabledWord })
	if len(words) == 0 {
		return nil, nil
	}
	return []byte(strings.Join(words, " ")), nil
}

// Merge leaves the text alone where the block cannot be added, since the hooks work without it.
func (g configFormat) Merge(path string, text, part []byte) ([]byte, error) {
	doc, err := tomlfile.Parse(text)
	switch {
	case err != nil && part == nil && bytes.Contains(text, []byte(grok.RoleMark)):
		return nil, fmt.Errorf("%s is not valid TOML (%w), so our block cannot be removed", path, err)
	case err != nil, g.readOnly && part != nil:
		return text, nil //nolint:nilerr // Warnings tells the user
	}
	words := strings.Fields(string(part))
	if doc.Table("subagents", "models")["explore"] != nil { // a role's model would outrank it
		words = slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "model=") })
	}
	if now, _ := g.Part(path, text); now != nil && string(now) == strings.Join(words, " ") {
		return text, nil
	}
	bare, ok := stripBlock(text)
	switch {
	case !ok && part == nil:
		return nil, fmt.Errorf("our explore role in %s is now laid out so that it has to be removed by hand", path)
	case !ok:
		return text, nil
	case len(words) > 0:
		return addBlock(bare, words), nil
	case len(bare) == 0 && len(text) > 0:
		return nil, nil
	}
	return bare, nil
}

func (g configFormat) Warnings(path string, text []byte) []string {
	var why string
	switch doc, err := tomlfile.Parse(text); {
	case g.wanted == "" || doc.Table(rolePath...) != nil:
		return nil
	case err != nil:
		why = "is not valid TOML (" + err.Error() + ")"
	case g.readOnly:
		why = "is read-only"
	default:
		why = "has its subagents in a form to which [subagents.roles.explore] cannot be added, such as an inline table"
	}
	return []string{path + " " + why + ". It is left alone, and the explore agent keeps its model and effort."}
}

func writtenWords(doc tomlfile.Table) []string {
	return grok.Written(doc.Table(rolePath...).Text("description"))
}

// addBlock appends our block, unless the user has such a role or the result would not be valid.
func addBlock(text []byte, words []string) []byte {
	doc, _ := tomlfile.Parse(text)
	var settings []string
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		settings = append(settings, fmt.Sprintf("%s = %q", key, value))
	}
	lines := []string{blockBegin}
	if doc["subagents"] == nil {
		lines = append(lines, "[subagents]", "enabled = true")
		words = append(words, enabledWord)
	}
	// This role replaces Grok's own as a whole, so it has to repeat that one's limit.
	description := fmt.Sprintf("description = %q", grok.RoleMark+" "+strings.Join(words, " "))
	lines = append(lines, "[subagents.roles.explore]", description, `default_capability_mode = "read-only"`)
	lines = slices.Concat(lines, settings, []string{blockEnd, ""})
	if body := bytes.TrimPrefix(text, []byte(tomlfile.ByteOrderMark)); len(body) > 0 && !bytes.HasSuffix(body, []byte("\n")) {
		lines = slices.Insert(lines, 0, "")
	}
	newline := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		newline = "\r\n"
	}
	added := slices.Concat(text, []byte(strings.Join(lines, newline)))
	if after, _ := tomlfile.Parse(added); doc.Table(rolePath...) != nil || writtenWords(after) == nil {
		return text
	}
	return added
}

// stripBlock removes what we wrote and nobody has changed. A table to which the user has added keys keeps its
// header. The role then also keeps its read-only limit, and the subagents table its "enabled" switch.
func stripBlock(text []byte) (bare []byte, ok bool) {
	doc, _ := tomlfile.Parse(text)
	var gone [][]string
	drop := func(path ...string) {
		gone = append(gone, path)
		delete(doc.Table(path[:len(path)-1]...), path[len(path)-1])
	}
	inRole := func(key string) []string { return slices.Concat(rolePath, []string{key}) }
	if words, role := writtenWords(doc), doc.Table(rolePath...); len(words) > 0 {
		for _, word := range words {
			if key, value, _ := strings.Cut(word, "="); role[key] == value {
				drop(inRole(key)...)
			}
		}
		drop(inRole("description")...)
		if len(role) == 1 && role["default_capability_mode"] == "read-only" {
			drop(inRole("default_capability_mode")...)
		}
		if len(role) == 0 {
			drop(rolePath...)
		}
		subagents := doc.Table("subagents")
		if slices.Contains(words, enabledWord) && len(subagents) == 2 && len(subagents.Table("roles")) == 0 && subagents["enabled"] == true {
			gone = append(gone, []string{"subagents", "enabled"}, []string{"subagents", "roles"})
			drop("subagents")
		}
	}
	bare = withoutLines(text, gone)
	after, err := tomlfile.Parse(bare)
	return bare, err == nil && sameValues(after, doc)
}
