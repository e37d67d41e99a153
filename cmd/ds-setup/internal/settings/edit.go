package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"downshift/cmd/ds-setup/internal/setup"
	"downshift/pkg/atomicfile"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/jsonc"
	"downshift/pkg/jsonc/syntax"
)

// parseValue returns the JSON for what the user typed. Text that is not JSON is a string.
func parseValue(k key, text string) ([]byte, error) {
	if _, isSwitch := k.variable().(*bool); isSwitch {
		if on, err := configfile.ParseSwitch(text); err == nil {
			return []byte(strconv.FormatBool(on)), nil
		}
	}
	value, err := hujson.Minimize([]byte(text))
	switch {
	case err == nil && string(value) == "null":
		return nil, fmt.Errorf("null is no value; to take one out, run: ds-setup config unset %s", k)
	case err == nil:
		return value, nil
	case strings.IndexAny(strings.TrimSpace(text), "[{") == 0:
		return nil, fmt.Errorf(`the value for %s is not valid JSON; put it in single quotes, as in '["a", "b"]'`, k)
	}
	return json.Marshal(text)
}

// set gives the key a value in the scope, which is empty for all projects.
func set(scope, k key, text string) error {
	value, err := parseValue(k, text)
	if err != nil {
		return err
	}
	alone, err := configfile.Parse("the value", k.around(value))
	if err != nil {
		return err
	}
	if unknown, _ := (config.Config{File: alone}).Check(); len(unknown) > 0 {
		if like := unknown[0].Like; like != "" {
			return fmt.Errorf("%w; the nearest is %q", withoutPlace(unknown[0].Where), like)
		}
		return withoutPlace(unknown[0].Where)
	}
	_, err = edit(func(d *jsonc.Document) { assign(d, scope, k, value) })
	return err
}

// assign writes a value. An object for a section is written key by key, so that the section's other settings stay.
func assign(d *jsonc.Document, scope, k key, value []byte) {
	parsed, _ := hujson.Parse(value) // parseValue has checked it
	children := below(config.Settings(), k)
	if parsed.Value.Kind() == '{' && children != nil {
		for _, m := range members(&parsed) {
			if i := indexOf(children, jsonc.Text(&m.Name)); i >= 0 { // set has refused any other key
				assign(d, scope, k.with(step{Setting: children[i]}), m.Value.Pack())
			}
		}
		return
	}
	for _, name := range append(synonyms(k), k) {
		spread(d, scope, name[:len(name)-1])
	}
	put(d, &d.Root, 0, scope.with(k...), value)
	for _, other := range synonyms(k) {
		remove(&d.Root, scope.with(other...))
	}
}

// spread writes out a switch that stands for a group of switches, as "pii": false does, so that one can change alone.
func spread(d *jsonc.Document, scope, group key) {
	if len(group) == 0 {
		return
	}
	f, _ := configfile.Parse("", d.Bytes())
	value := written(f, scope.with(group...))
	if value == nil || value[0] == '{' {
		return
	}
	alone, _ := configfile.Parse("", group.around(value))
	if alone.Decode(config.Settings()...) != nil {
		return
	}
	for _, child := range below(config.Settings(), group) {
		put(d, &d.Root, 0, scope.with(group...).with(step{Setting: child}), value)
	}
}

// unset takes the key out of the scope, and reports whether it was there.
func unset(scope, k key) (changed bool, err error) {
	return edit(func(d *jsonc.Document) {
		for _, name := range append(synonyms(k), k) {
			remove(&d.Root, scope.with(name...))
		}
		// The file may have the dots inside one key, as in {"route.enabled": false}, which no tool reads.
		removeDotted(d, scope, k.String(), true)
	})
}

// removeDotted takes out of the scope each key that a warning would call by the dotted text, whether or not it is a
// setting. With exact, letter case and underscores count.
func removeDotted(d *jsonc.Document, scope key, text string, exact bool) {
	for _, k := range findDotted(&d.Root, scope, strings.Split(text, "."), exact) {
		remove(&d.Root, k)
	}
}

// findDotted returns the keys in an object that start with the scope and go on with the words.
func findDotted(object *hujson.Value, scope key, words []string, exact bool) (found []key) {
	descend := func(s step, scope key, words []string) {
		for _, i := range places(object, s) {
			for _, rest := range findDotted(&members(object)[i].Value, scope, words, exact) {
				found = append(found, key{s}.with(rest...))
			}
		}
	}
	switch {
	case len(scope) > 0:
		descend(scope[0], scope[1:], words)
	case len(words) == 0:
		return []key{nil}
	default:
		// A name in the file may have dots of its own, so each number of words is tried.
		for n := 1; n <= len(words); n++ {
			descend(step{Setting: configfile.Setting{Key: strings.Join(words[:n], ".")}, named: exact}, nil, words[n:])
		}
	}
	return found
}

// edit changes config.json, unless it is read-only, does not parse, or a tool could not read the result. It writes
// plain UTF-8, whatever the file's encoding was.
func edit(change func(*jsonc.Document)) (changed bool, err error) {
	dir, err := configfile.StateDir()
	if err != nil {
		return false, err
	}
	if err := configfile.MakeStateDir(dir); err != nil {
		return false, err
	}
	path := filepath.Join(dir, "config.json")
	unlock, err := atomicfile.Lock(path + ".lock")
	if err != nil {
		return false, err
	}
	defer unlock()
	old, err := config.Load()
	if err != nil {
		return false, err
	}
	d, err := jsonc.Open(path, old.Text())
	if err != nil {
		return false, err
	}
	before := d.Bytes()
	change(d)
	text := d.Bytes()
	if bytes.Equal(text, before) {
		return false, nil
	}
	if err := checkEdit(old, path, text); err != nil {
		return false, err
	}
	if setup.IsReadOnly(path) {
		return false, fmt.Errorf("%s is read-only; make it writable, or change what generates it", atomicfile.Resolve(path))
	}
	return true, atomicfile.Write(path, text, 0o600)
}

// checkEdit returns what a tool could not read in the new text. Only a fault that the old file has too names a line.
func checkEdit(old config.Config, path string, text []byte) error {
	if len(text) > configfile.SizeLimit {
		return fmt.Errorf("%s would be larger than the limit of %d KiB", path, configfile.SizeLimit>>10)
	}
	edited, parseErr := configfile.Parse(path, bytes.Clone(text))
	_, err := config.Config{File: edited}.Check()
	if err = cmp.Or(parseErr, err); err == nil {
		return nil
	}
	if _, oldErr := old.Check(); oldErr != nil && withoutPlace(oldErr).Error() == withoutPlace(err).Error() {
		return fmt.Errorf("%w; set or unset that first", oldErr)
	}
	return withoutPlace(err)
}

func withoutPlace(err error) error {
	if placed, ok := errors.AsType[*syntax.Error](err); ok {
		return placed.Err
	}
	return err
}

func members(v *hujson.Value) []hujson.ObjectMember {
	if o, ok := v.Value.(*hujson.Object); ok {
		return o.Members
	}
	return nil
}

// places returns the index of each member of an object that is the step's key in some spelling.
func places(object *hujson.Value, s step) (found []int) {
	for i, m := range members(object) {
		if s.matches(strings.TrimSpace(jsonc.Text(&m.Name))) {
			found = append(found, i)
		}
	}
	return found
}

// put writes a value in the last place that has its key, and takes the key out of any earlier one.
func put(d *jsonc.Document, object *hujson.Value, depth int, k key, value []byte) {
	found := places(object, k[0])
	if len(found) == 0 {
		d.Append(object, depth, k[0].Key, k[1:].around(value))
		return
	}
	last := &members(object)[found[len(found)-1]]
	if len(k) > 1 && last.Value.Value.Kind() == '{' {
		put(d, &last.Value, depth+1, k[1:], value)
	} else {
		liftComments(last)
		parsed, _ := hujson.Parse(k[1:].around(value)) // parseValue has checked it
		last.Value.Value = parsed.Value
	}
	for _, i := range slices.Backward(found[:len(found)-1]) {
		removeAt(object, i, k[1:])
	}
}

// remove takes a key out wherever it is, and with it each object that it leaves empty.
func remove(object *hujson.Value, k key) {
	for _, i := range slices.Backward(places(object, k[0])) {
		removeAt(object, i, k[1:])
	}
}

func removeAt(object *hujson.Value, i int, rest key) {
	if len(rest) > 0 {
		inner := &members(object)[i].Value
		if len(members(inner)) == 0 {
			return
		}
		remove(inner, rest)
		if jsonc.Len(inner) > 0 || jsonc.HasComments(inner) {
			return
		}
	}
	liftComments(&members(object)[i])
	jsonc.Remove(object, i)
}
