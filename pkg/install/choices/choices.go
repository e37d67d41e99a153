// Package choices reads setup.json, in which ds-setup remembers what --with and --without have said.
package choices

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// Choices is the content of setup.json, which is a released format. A project's key is its directory:
//
//	{"v": 1, "scopes": {"user": {"guard": true}, "/path/to/project": {"compact": false}}}
type Choices struct {
	V int `json:"v"`
	// Scopes has the choices for the user and for each project, by [Scope].
	Scopes map[string]map[tools.Tool]bool `json:"scopes"`
}

// Scope returns the key of a project's directory, or with no project the user's.
func Scope(project string) string { return cmp.Or(project, "user") }

// Path returns the file's place in the state directory.
func Path(stateDir string) string { return filepath.Join(stateDir, "setup.json") }

// Read returns the choices, which are empty when there is no file. Scopes is never nil, also after an error.
func Read(stateDir string) (Choices, error) {
	c := Choices{V: 1}
	text, err := smallfile.Read(Path(stateDir), jsonfile.Limit)
	if smallfile.Missing(err) {
		err = nil
	} else if err == nil {
		if err = json.Unmarshal(text, &c); err != nil {
			err = fmt.Errorf("%s is damaged (%w); delete it and give --with and --without again", Path(stateDir), err)
		}
	}
	if c.Scopes == nil {
		c.Scopes = map[string]map[tools.Tool]bool{}
	}
	return c, err
}
