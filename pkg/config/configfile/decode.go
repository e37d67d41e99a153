package configfile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc/syntax"
)

// A Setting is one key of a file, and how to take its value.
type Setting struct {
	Key  string
	Take func(Node) error
	// Into points at the variable that Take fills, if that is a single value.
	Into any
}

// A Node is a value in a file, with the dotted name by which messages call it.
type Node struct {
	file  *File
	name  string
	Value hujson.Value
	// unknown, when set, collects the keys that are not among the settings.
	unknown *[]Unknown
}

// Unknown is a key that is not among the settings of its object.
type Unknown struct {
	Where error // names the file, the line and the key
	Key   string
	Known []Setting
}

// Decode gives each of the settings its value, if the file has one.
func (f *File) Decode(settings ...Setting) error { return f.Walk(settings, nil) }

// Walk is Decode, and also adds the keys that are not among the settings to unknown, unless that is nil.
func (f *File) Walk(settings []Setting, unknown *[]Unknown) error {
	if f.root.Value == nil {
		return nil
	}
	return Object(settings...)(Node{file: f, Value: f.root, unknown: unknown})
}

// Fault returns an error that names the file, the line and the key.
func (n Node) Fault(problem string) error {
	return syntax.ErrorAt(n.file.Path, n.file.text, n.Value.StartOffset, fmt.Errorf("%.80q %s", n.name, problem))
}

// Members calls visit for each key of an object. A null counts as a key that is not there.
func (n Node) Members(visit func(key string, member Node) error) error {
	o, ok := n.Value.Value.(*hujson.Object)
	if !ok {
		return n.Fault("must be an object, {...}")
	}
	// The keys after a faulty one are still read, because one of them may be on_failure.
	var first error
	for _, m := range o.Members {
		if m.Value.Value.Kind() == 'n' {
			continue
		}
		key := strings.TrimSpace(Node{Value: m.Name}.Text())
		member := Node{file: n.file, name: strings.TrimPrefix(n.name+"."+key, "."), Value: m.Value, unknown: n.unknown}
		first = cmp.Or(first, visit(key, member))
	}
	return first
}

// Text returns a string's text or another literal as written, and "" for an object or an array.
func (n Node) Text() string {
	literal, _ := n.Value.Value.(hujson.Literal)
	return literal.String()
}

// Object takes an object whose keys are the settings.
func Object(settings ...Setting) func(Node) error {
	return func(n Node) error {
		return n.Members(func(key string, member Node) error {
			for _, s := range settings {
				if FoldKey(s.Key) == FoldKey(key) {
					return s.Take(member)
				}
			}
			if n.unknown != nil {
				*n.unknown = append(*n.unknown, Unknown{Where: member.Fault("is not a known setting"), Key: key, Known: settings})
			}
			return nil
		})
	}
}

// FoldKey lets min_tier, minTier and Min-Tier mean the same.
func FoldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// Scalar takes a value that parse can read from its text.
func Scalar[T any](into *T, parse func(string) (T, error)) func(Node) error {
	return func(n Node) error {
		value, err := parse(n.Text())
		if err != nil {
			return n.Fault(err.Error())
		}
		*into = value
		return nil
	}
}

// Value is the setting for a key with a scalar value.
func Value[T any](key string, into *T, parse func(string) (T, error)) Setting {
	return Setting{key, Scalar(into, parse), into}
}

// FromEnv takes a variable's value unless it is unset or empty.
func FromEnv[T any](name string, into *T, parse func(string) (T, error)) error {
	text := os.Getenv(name)
	if text == "" {
		return nil
	}
	value, err := parse(text)
	if err != nil {
		return fmt.Errorf("%s %w", name, err)
	}
	*into = value
	return nil
}

// Paused reports whether the user has turned a tool off for one session, with DOWNSHIFT_OFF=SESSION:tool,tool.
// A repository can set variables, but cannot know the session's id.
func Paused(tool, session string) bool {
	names, ok := strings.CutPrefix(os.Getenv("DOWNSHIFT_OFF"), session+":")
	return ok && session != "" && slices.Contains(strings.Split(names, ","), tool)
}

// ParseNumber reads a number within bounds that a T can hold exactly, and otherwise returns the problem as an error.
func ParseNumber[T int | int64 | float64](text string, low, high T, problem string) (T, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	inRange := number >= float64(low) && number <= float64(high) // false for NaN
	if err != nil || !inRange || float64(T(number)) != number {
		return 0, errors.New(problem)
	}
	return T(number), nil
}

// ParseSwitch reads true or false, in any of the usual spellings.
func ParseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, errors.New("must be true or false")
}
