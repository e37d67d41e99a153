package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

// choices is setup.json: what --with and --without have said, for the user and for each project.
type choices struct {
	V      int                            `json:"v"`
	Scopes map[string]map[tools.Tool]bool `json:"scopes"` // by "user" or a project's directory
}

func (r Request) choicesPath() string { return filepath.Join(r.stateDir, "setup.json") }
func (r Request) scopeKey() string    { return cmp.Or(r.project, "user") }

func (r Request) readChoices() (choices, error) {
	c := choices{V: 1}
	text, err := readFile(r.choicesPath())
	if err == nil && text != nil {
		if err = json.Unmarshal(text, &c); err != nil {
			err = fmt.Errorf("%s is damaged (%w); delete it and give --with and --without again", r.choicesPath(), err)
		}
	}
	if c.Scopes == nil {
		c.Scopes = map[string]map[tools.Tool]bool{}
	}
	return c, err
}

// remember adds the request's flags, and returns all that has been said for its scope.
func (c choices) remember(r Request) map[tools.Tool]bool {
	said := map[tools.Tool]bool{}
	maps.Copy(said, c.Scopes[r.scopeKey()])
	for _, tool := range r.with {
		said[tool] = true
	}
	for _, tool := range r.without {
		said[tool] = false
	}
	if len(said) > 0 {
		c.Scopes[r.scopeKey()] = said
	}
	return said
}

func (c choices) file(r Request) hookfile.File {
	f := hookfile.File{Path: r.choicesPath(), Format: hookfile.Whole{}}
	if len(c.Scopes) > 0 {
		f.Part, _ = json.MarshalIndent(c, "", "  ") // cannot fail on strings and booleans
		f.Part = append(f.Part, '\n')
	}
	return f
}
