package config

import (
	"bytes"
	"slices"
	"strconv"
	"text/scanner"

	"downshift/pkg/config/configfile"
)

// tightenFrom takes from a config.json that has a fault each setting that is stricter than what r has, so that the fault
// loosens nothing.
func (r *Redact) tightenFrom(f configfile.File) {
	found := scanValues(f.Text())
	r.DenyPrefixes = withPrefixes(r.DenyPrefixes, found)
	for _, text := range found.of("redactPrivateIps") {
		on, _ := configfile.ParseSwitch(text)
		r.PrivateIPs = r.PrivateIPs || on
	}
	for _, text := range found.of("restoreInToolInputs") {
		on, _ := configfile.ParseSwitch(text)
		r.Restore = r.Restore && on
	}
	lower(&r.MinEntropy, found.of("minEntropy"), parseEntropy)
	lower(&r.ContextMinEntropy, found.of("contextMinEntropy"), parseEntropy)
	lower(&r.MinLength, found.of("minLength"), parseLength)
}

func lower[T int | float64](threshold *T, texts []string, parse func(string) (T, error)) {
	for _, text := range texts {
		if value, err := parse(text); err == nil {
			*threshold = min(*threshold, value)
		}
	}
}

// withPrefixes adds the denyPrefixes that were found.
func withPrefixes(prefixes []string, found scannedValues) []string {
	for _, text := range found.of("denyPrefixes") {
		if prefix, err := pattern(text); err == nil && !slices.Contains(prefixes, prefix) {
			prefixes = append(prefixes, prefix)
		}
	}
	return prefixes
}

// scannedValues has the values that follow each key, at any depth.
type scannedValues map[string][]string

func (v scannedValues) of(key string) []string { return v[configfile.FoldKey(key)] }

// scanValues reads a text that may not be JSON. Of a merge conflict it reads both sides. A key has the one value that
// follows it, or the strings of its list.
func scanValues(text []byte) scannedValues {
	var s scanner.Scanner
	s.Init(bytes.NewReader(text))
	s.Mode = scanner.ScanIdents | scanner.ScanFloats | scanner.ScanStrings | scanner.ScanComments | scanner.SkipComments
	s.Error = func(*scanner.Scanner, string) {}
	found := scannedValues{}
	key := ""
	var previous rune
	for token := s.Scan(); token != scanner.EOF; token = s.Scan() {
		word := s.TokenText()
		if unquoted, err := strconv.Unquote(word); err == nil {
			word = unquoted
		}
		isLiteral := token == scanner.Ident || token == scanner.Int || token == scanner.Float
		switch {
		case token == scanner.String && colonFollows(text[s.Pos().Offset:]):
			key = configfile.FoldKey(word)
		case token == scanner.String, isLiteral && previous == ':' && word != "null":
			found[key] = append(found[key], word)
		case token == '}':
			key = ""
		}
		previous = token
	}
	return found
}

func colonFollows(rest []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(":"))
}
