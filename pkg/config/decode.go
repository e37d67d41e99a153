package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"downshift/pkg/catalog"
	"downshift/pkg/jsonc/syntax"
)

// A setting is one key of a file, and how to take its value.
type setting struct {
	key  string
	take func(node) error
}

// A node is a value in a file, with the dotted name by which messages call it.
type node struct {
	file  *File
	name  string
	value hujson.Value
	// unknown, when set, collects the keys that are not among the settings.
	unknown *[]UnknownKey
}

// decode gives each of the settings its value, if the file has one.
func (f *File) decode(settings ...setting) error { return f.walk(settings, nil) }

// walk is decode, and also adds the keys that are not among the settings to unknown, unless that is nil.
func (f *File) walk(settings []setting, unknown *[]UnknownKey) error {
	if f.root.Value == nil {
		return nil
	}
	return object(settings...)(node{file: f, value: f.root, unknown: unknown})
}

func (n node) fault(problem string) error {
	return syntax.ErrorAt(n.file.Path, n.file.text, n.value.StartOffset, fmt.Errorf("%.80q %s", n.name, problem))
}

// members calls visit for each key of an object. A null counts as a key that is not there.
func (n node) members(visit func(key string, member node) error) error {
	o, ok := n.value.Value.(*hujson.Object)
	if !ok {
		return n.fault("must be an object, {...}")
	}
	// The keys after a faulty one are still read, because one of them may be on_failure.
	var first error
	for _, m := range o.Members {
		if m.Value.Value.Kind() == 'n' {
			continue
		}
		key := strings.TrimSpace(node{value: m.Name}.text())
		member := node{file: n.file, name: strings.TrimPrefix(n.name+"."+key, "."), value: m.Value, unknown: n.unknown}
		first = cmp.Or(first, visit(key, member))
	}
	return first
}

// text returns a string's text or another literal as written, and "" for an object or an array.
func (n node) text() string {
	literal, _ := n.value.Value.(hujson.Literal)
	return literal.String()
}

// object takes an object whose keys are the settings.
func object(settings ...setting) func(node) error {
	return func(n node) error {
		return n.members(func(key string, member node) error {
			for _, s := range settings {
				if foldKey(s.key) == foldKey(key) {
					return s.take(member)
				}
			}
			if n.unknown != nil {
				*n.unknown = append(*n.unknown, member.unknownKey(key, settings))
			}
			return nil
		})
	}
}

// foldKey lets min_tier, minTier and Min-Tier mean the same.
func foldKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// scalar takes a value that parse can read from its text.
func scalar[T any](into *T, parse func(string) (T, error)) func(node) error {
	return func(n node) error {
		value, err := parse(n.text())
		if err != nil {
			return n.fault(err.Error())
		}
		*into = value
		return nil
	}
}

// fromEnv takes a variable's value unless it is unset or empty.
func fromEnv[T any](name string, into *T, parse func(string) (T, error)) error {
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

// texts takes a list of strings, or one string.
func texts(into *[]string) func(node) error {
	return func(n node) error {
		items := []hujson.Value{n.value}
		if list, ok := n.value.Value.(*hujson.Array); ok {
			items = list.Elements
		}
		for _, item := range items {
			n.value = item // so that a fault names the item's line
			if item.Value.Kind() != '"' || n.text() == "" {
				return n.fault(`must be a list of strings that are not empty, such as ["a", "b"]`)
			}
			*into = append(*into, n.text())
		}
		return nil
	}
}

// patterns takes a list of patterns, or one.
func patterns(into *[]string) func(node) error {
	return func(n node) error {
		var written []string
		err := texts(&written)(n)
		for _, text := range written {
			text, blankErr := pattern(text)
			if blankErr != nil {
				return n.fault("must not have a blank entry")
			}
			*into = append(*into, text)
		}
		return err
	}
}

func anyText(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", errors.New("must be a string that is not empty")
	}
	return text, nil
}

// oneOf returns a parser for one of a few words.
func oneOf(words ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if word := strings.ToLower(strings.TrimSpace(text)); slices.Contains(words, word) {
			return word, nil
		}
		return "", fmt.Errorf("must be one of %q", words)
	}
}

// parseNumber reads a number within bounds that a T can hold exactly, and otherwise returns the problem as an error.
func parseNumber[T int | float64](text string, low, high T, problem string) (T, error) {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	inRange := number >= float64(low) && number <= float64(high) // false for NaN
	if err != nil || !inRange || float64(T(number)) != number {
		return 0, errors.New(problem)
	}
	return T(number), nil
}

// between returns a parser for a number within bounds.
func between[T int | float64](low, high T) func(string) (T, error) {
	return func(text string) (T, error) {
		return parseNumber(text, low, high, fmt.Sprintf("must be a number from %v to %v", low, high))
	}
}

func parseSwitch(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "1", "yes", "on":
		return true, nil
	case "false", "0", "no", "off":
		return false, nil
	}
	return false, errors.New("must be true or false")
}

func parseShare(text string) (float64, error) {
	return parseNumber(text, 0.0, 1, "must be a number from 0 to 1, such as 0.1")
}

func parseTier(text string) (catalog.Tier, error) {
	tier, ok := catalog.ParseTier(text)
	if !ok {
		return tier, errors.New(`must be "small", "mid" or "frontier"`)
	}
	return tier, nil
}

// pattern reads text that is to match words. Pasted from a page it may have no-break spaces or invisible characters,
// with which it would silently match nothing.
func pattern(text string) (string, error) {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
	return anyText(strings.Join(strings.Fields(visible), " "))
}
