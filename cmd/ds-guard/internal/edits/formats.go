package edits

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"downshift/pkg/jsonc"
)

// parseLimit is the size of the largest file whose structure is checked, and bracketLimit keeps its parser from
// recursing too deep.
const (
	// parseLimit is the size of the largest file whose structure is checked.
	parseLimit = 1 << 20
	// bracketLimit keeps a parser from recursing too deep.
	bracketLimit = 50_000
)

// settings is a file's values, by their dotted keys. The items of a list share a key.
type settings map[string][]string

// A format parses one kind of file.
type format func(text string) (settings, error)

// formatOf returns the parser for a file whose text is now before, or nil for a file that is not configuration.
func formatOf(path, before string) format {
	name := strings.ToLower(filepath.Base(path))
	switch extension := filepath.Ext(name); {
	case extension == ".json" || extension == ".jsonc":
		// A file that already has comments, or whose readers take them, is not held to strict JSON.
		lenient := mayHaveComments(path) || !json.Valid([]byte(strings.TrimPrefix(before, "\ufeff")))
		return func(text string) (settings, error) { return parseJSON(text, lenient) }
	case extension == ".yaml" || extension == ".yml":
		return parseYAML
	case extension == ".toml":
		return parseTOML
	case extension == ".env" || strings.HasPrefix(name, ".env.") || name == ".envrc":
		return parseEnv
	}
	return nil
}

// mayHaveComments reports whether the programs that read a JSON file accept comments in it.
func mayHaveComments(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	if filepath.Ext(name) == ".jsonc" || filepath.Base(filepath.Dir(path)) == ".vscode" {
		return true
	}
	inName := func(part string) bool { return strings.Contains(name, part) }
	return slices.ContainsFunc([]string{"tsconfig", "jsconfig", "devcontainer", ".eslintrc"}, inName)
}

// add adds a decoded value and all that is below it. A file may have any shape, so its values have no Go type of ours.
func (s settings) add(key string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for name, item := range v {
			s.add(strings.TrimPrefix(key+"."+name, "."), item)
		}
	case map[any]any:
		for name, item := range v {
			s.add(strings.TrimPrefix(fmt.Sprint(key, ".", name), "."), item)
		}
	case []any:
		for _, item := range v {
			s.addItem(key, item)
		}
	case nil:
		return // A null is no setting.
	default:
		s[key] = append(s[key], fmt.Sprint(v))
	}
}

func (s settings) addItem(key string, item any) {
	text, _ := item.(string)
	// An item NAME=value, as in a compose file's environment, is a setting of its own.
	if name, value, ok := strings.Cut(text, "="); ok && name == strings.ToUpper(name) {
		s.add(key+"."+name, value)
		return
	}
	// A hook's group is told from others by its matcher, so that moving a hook between groups shows as a change.
	if group, ok := item.(map[string]any); ok && group["matcher"] != nil {
		key += fmt.Sprintf(".(%v)", group["matcher"])
	}
	s.add(key, item)
}

func parseJSON(text string, lenient bool) (settings, error) {
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	if doc, err := jsonc.Open("", data); lenient && err == nil {
		doc.Root.Standardize()
		data = doc.Bytes()
	}
	var value any
	err := json.Unmarshal(data, &value)
	s := settings{}
	s.add("", value)
	return s, err
}

func parseYAML(text string) (settings, error) {
	s := settings{}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document any
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return s, err
		}
		s.add("", document)
	}
}

func parseTOML(text string) (settings, error) {
	var value any
	err := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &value)
	s := settings{}
	s.add("", value)
	return s, err
}

// parseEnv takes whatever is NAME=value. The format has too many dialects for any file to be called invalid.
func parseEnv(text string) (settings, error) {
	s := settings{}
	for line := range strings.Lines(text) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		value = strings.Trim(value, ` "'`)
		if ok && value != "" && !strings.HasPrefix(name, "#") {
			s.add(strings.TrimSpace(name), value)
		}
	}
	return s, nil
}
