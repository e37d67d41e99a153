package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"downshift/pkg/config/configfile"
)

// texts takes a list of strings, or one string.
func texts(into *[]string) func(configfile.Node) error {
	return func(n configfile.Node) error {
		items := []hujson.Value{n.Value}
		if list, ok := n.Value.Value.(*hujson.Array); ok {
			items = list.Elements
		}
		for _, item := range items {
			n.Value = item // so that a fault names the item's line
			if item.Value.Kind() != '"' || n.Text() == "" {
				return n.Fault(`must be a list of strings that are not empty, such as ["a", "b"]`)
			}
			*into = append(*into, n.Text())
		}
		return nil
	}
}

// patterns takes a list of patterns, or one.
func patterns(into *[]string) func(configfile.Node) error {
	return func(n configfile.Node) error {
		var written []string
		err := texts(&written)(n)
		for _, text := range written {
			text, blankErr := pattern(text)
			if blankErr != nil {
				return n.Fault("must not have a blank entry")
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

// between returns a parser for a number within bounds.
func between[T int | float64](low, high T) func(string) (T, error) {
	return func(text string) (T, error) {
		return configfile.ParseNumber(text, low, high, fmt.Sprintf("must be a number from %v to %v", low, high))
	}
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
