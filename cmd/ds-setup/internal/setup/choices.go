package setup

import (
	"encoding/json"
	"maps"

	"downshift/pkg/install/choices"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

// remember adds the request's flags to the choices, and returns all that has been said for its scope.
func (r Request) remember(c choices.Choices) map[tools.Tool]bool {
	scope := choices.Scope(r.project)
	said := map[tools.Tool]bool{}
	maps.Copy(said, c.Scopes[scope])
	for _, tool := range r.with {
		said[tool] = true
	}
	for _, tool := range r.without {
		said[tool] = false
	}
	if len(said) > 0 {
		c.Scopes[scope] = said
	}
	return said
}

func (r Request) choicesFile(c choices.Choices) hookfile.File {
	f := hookfile.File{Path: choices.Path(r.stateDir), Format: hookfile.Whole{}}
	if len(c.Scopes) > 0 {
		f.Part, _ = json.MarshalIndent(c, "", "  ") // cannot fail on strings and booleans
		f.Part = append(f.Part, '\n')
	}
	return f
}
