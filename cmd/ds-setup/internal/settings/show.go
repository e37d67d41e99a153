package settings

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tailscale/hujson"

	"downshift/pkg/cmdline/console"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
)

// The places from which a value can come.
const (
	fromDefault     = "default"
	fromFile        = "config.json"
	fromProject     = "project choice"
	fromEnvironment = "environment"
	fromPolicy      = "policy"
)

// A row is a setting as it applies in the current directory. A value is nil where there is none.
type row struct {
	Key      string          `json:"key"`
	Value    json.RawMessage `json:"value"`
	Default  json.RawMessage `json:"default"`
	Source   string          `json:"source"`
	Variable string          `json:"variable,omitempty"`
	// Policy has the floors or rules that the project's policy adds to the value.
	Policy []json.RawMessage `json:"policy,omitempty"`
}

// variables has the variable that overrides a key.
var variables = map[string]string{
	"route.enabled": "DOWNSHIFT_NO_ROUTE", "route.control_share": "DOWNSHIFT_CONTROL_SHARE",
	"compact.enabled": config.ExecVariable, "exec": config.ExecVariable, "redact.onFailure": "DOWNSHIFT_REDACT_ON_FAILURE",
}

// inPolicy has the keys of policy.json that add to a setting.
var inPolicy = map[string][]string{
	"route.min_tier":         {"min_tier"},
	"route.min_tier_by_path": {"min_tier_by_path", "route.min_tier_by_path"},
	"route.rules":            {"route.rules"},
	"guard.rules":            {"guard.rules"},
	"redact.denyPrefixes":    {"redact.denyPrefixes"},
}

// layers are the files that apply in the current directory.
type layers struct {
	user config.Config
	// project is config.json with the project's choices laid over it, and choices has only those.
	project config.Config
	choices configfile.File
	policy  config.Policy
}

func readLayers() (l layers, err error) {
	if l.user, err = config.Load(); err != nil {
		return l, err
	}
	if _, err := l.user.Check(); err != nil {
		return l, err
	}
	l.project = config.Config{File: l.user.In(".")}
	projects := key{nameStep("projects")}
	if all := written(l.user.File, projects); all != nil {
		only, _ := configfile.Parse("", projects.around(all))
		l.choices = only.In(".")
	}
	l.policy, err = config.FindPolicy(".")
	_, checkErr := l.policy.Check()
	return l, cmp.Or(err, checkErr)
}

// rows returns the settings at or below a key, or all for an empty one. Of two names for a setting it takes the first.
func (l layers) rows(k key) (rows []row, err error) {
	keys := []key{k}
	if !slices.ContainsFunc(k, func(s step) bool { return s.named }) {
		keys = leaves(config.Settings(), k)
	}
	var seen []any
	for _, leaf := range keys {
		if leaf.variable() != nil && slices.Contains(seen, leaf.variable()) {
			continue
		}
		seen = append(seen, leaf.variable())
		r, err := l.row(leaf)
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func (l layers) row(k key) (row, error) {
	r := row{Key: k.String(), Default: decoded(configfile.File{}, k), Value: decoded(l.project.File, k), Source: fromDefault}
	usersValue := decoded(l.user.File, k)
	if written(l.user.File, k) != nil || !slices.Equal(usersValue, r.Default) {
		r.Source = fromFile
	}
	if written(l.choices, k) != nil || !slices.Equal(usersValue, r.Value) {
		r.Source = fromProject
	}
	if err := r.applyVariable(k); err != nil {
		return r, err
	}
	l.applyPolicy(&r)
	return r, nil
}

func (r *row) applyVariable(k key) error {
	name := variables[r.Key]
	text := os.Getenv(name)
	if text == "" {
		return nil
	}
	value, _ := json.Marshal(text)
	f, _ := configfile.Parse(name, k.around(value))
	if err := f.Decode(config.Settings()...); err != nil {
		return fmt.Errorf("%s: %w", name, withoutPlace(err))
	}
	r.Value = decoded(f, k)
	if name == "DOWNSHIFT_NO_ROUTE" { // it says the opposite of its key
		r.Value, _ = json.Marshal(string(r.Value) == "false")
	}
	r.Source, r.Variable = fromEnvironment, name
	return nil
}

func (l layers) applyPolicy(r *row) {
	for _, name := range inPolicy[r.Key] {
		var k key
		for word := range strings.SplitSeq(name, ".") {
			k = k.with(step{Setting: configfile.Setting{Key: word}})
		}
		if value := written(l.policy.File, k); value != nil {
			r.Policy = append(r.Policy, value)
		}
	}
	if variables[r.Key] != config.ExecVariable {
		return
	}
	if offBy, _ := config.Compaction("."); offBy != "" && offBy == l.policy.Path {
		r.Value, r.Source, r.Variable = json.RawMessage("false"), fromPolicy, ""
	}
}

// decoded returns a single value as the tools read it, with its default, and any other value as it is written.
func decoded(f configfile.File, k key) json.RawMessage {
	asWritten := written(f, k)
	if k.variable() == nil || len(asWritten) > 0 && asWritten[0] == '[' {
		return asWritten
	}
	known := config.Settings()
	all := leaves(known, nil)
	i := slices.IndexFunc(all, func(leaf key) bool { return leaf.String() == k.String() })
	if i < 0 {
		return asWritten
	}
	_ = f.Decode(known...) // readLayers has reported any fault
	value := reflect.ValueOf(all[i].variable()).Elem().Interface()
	if named, ok := value.(fmt.Stringer); ok {
		value = named.String()
	}
	if value == "" {
		return nil
	}
	text, _ := json.Marshal(value)
	return text
}

// written returns the last value that a file has for a key, or nil.
func written(f configfile.File, k key) (value json.RawMessage) {
	var take func(configfile.Node, key) error
	take = func(n configfile.Node, rest key) error {
		if len(rest) == 0 {
			plain := hujson.Value{Value: n.Value.Clone().Value}
			plain.Minimize()
			value = plain.Pack()
			return nil
		}
		return n.Members(func(name string, member configfile.Node) error {
			if rest[0].matches(name) {
				return take(member, rest[1:])
			}
			return nil
		})
	}
	_ = f.Decode(configfile.Setting{Key: k[0].Key, Take: func(n configfile.Node) error { return take(n, k[1:]) }})
	return value
}

// A listing is several settings.
type listing []row

// Print writes a table. The value comes last, because a list can be long.
func (rows listing) Print(w io.Writer) {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "KEY\tDEFAULT\tSOURCE\tVALUE")
	for _, r := range rows {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", console.Plain(r.Key), shown(r.Default), r.source(), r.value())
	}
	_ = table.Flush()
}

// Print writes one line.
func (r row) Print(w io.Writer) {
	fmt.Fprintf(w, "%s = %s (source: %s; default: %s)\n", console.Plain(r.Key), r.value(), r.source(), shown(r.Default))
}

func (r row) source() string {
	if r.Policy != nil {
		return r.Source + " and " + fromPolicy
	}
	return strings.TrimSpace(r.Source + " " + r.Variable)
}

func (r row) value() string {
	text := shown(r.Value)
	for _, added := range r.Policy {
		text += ", and the policy adds " + shown(added)
	}
	return text
}

func shown(value json.RawMessage) string { return cmp.Or(console.Plain(string(value)), "none") }
