package docs

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"downshift/pkg/catalog"
	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/scripts/e2e/world"
)

// blocksUnder returns the fenced blocks in one language under a "##" heading of a page.
func blocksUnder(w *world.World, page, heading, language string) (blocks []string) {
	w.T.Helper()
	_, section, _ := strings.Cut(w.Read(world.InRepo(page)), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for _, m := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```").FindAllStringSubmatch(section, -1) {
		blocks = append(blocks, m[1])
	}
	if blocks == nil {
		w.T.Fatalf("%s has no %s block under %q", page, language, heading)
	}
	return blocks
}

const settingsPage = "docs/configuration.md"

// A keyPath is the way to a value in a settings file. Besides keys, it can have these two steps.
type keyPath []string

const (
	anyName = "NAME" // a key that the user chooses
	anyItem = "[]"   // an item of a list
)

func (p keyPath) String() string { return strings.Join(p, ".") }

func (p keyPath) with(steps ...string) keyPath { return slices.Concat(p, steps) }

// keysAt asks the decoders which keys they take at a place, by showing them one that they do not know.
func keysAt(known []configfile.Setting, p keyPath) []configfile.Setting {
	text := `{"?": 0}`
	for _, step := range slices.Backward(p) {
		if step == anyItem {
			text = "[" + text + "]"
		} else {
			text = fmt.Sprintf("{%q: %s}", step, text)
		}
	}
	f, _ := configfile.Parse("", []byte(text))
	var unknown []configfile.Unknown
	err := f.Walk(known, &unknown)
	if len(unknown) > 0 && unknown[0].Key == "?" {
		return unknown[0].Known
	}
	// A rule of ds-route refuses an unknown key, and names its keys in the error.
	_, names, _ := strings.Cut(fmt.Sprint(err), "is no key of a rule")
	var keys []configfile.Setting
	for _, m := range regexp.MustCompile(`"(\w+)"`).FindAllStringSubmatch(names, -1) {
		keys = append(keys, configfile.Setting{Key: m[1]})
	}
	return keys
}

// keysInCode returns every key that the decoders take below a place, by its dotted path.
func keysInCode(known []configfile.Setting, p keyPath) map[string]configfile.Setting {
	all := map[string]configfile.Setting{}
	for _, place := range []keyPath{p, p.with(anyName), p.with(anyItem)} {
		for _, s := range keysAt(known, place) {
			all[place.with(s.Key).String()] = s
			maps.Copy(all, keysInCode(known, place.with(s.Key)))
		}
	}
	return all
}

// valuesInExample returns the JSON of every value of an example, by its dotted path.
func valuesInExample(t *testing.T, example string) map[string]string {
	t.Helper()
	text, err := hujson.Minimize([]byte(example))
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	var add func(keyPath, json.RawMessage)
	add = func(p keyPath, value json.RawMessage) {
		var items []json.RawMessage
		_ = json.Unmarshal(value, &items)
		for _, item := range items {
			add(p.with(anyItem), item)
		}
		var members map[string]json.RawMessage
		_ = json.Unmarshal(value, &members)
		for key, member := range members {
			switch {
			case p.String() == "projects", strings.HasSuffix(p.String(), "min_tier_by_path"): // their keys are paths
			case p.String() == "models":
				add(p.with(anyName), member)
			default:
				values[p.with(key).String()] = string(member)
				add(p.with(key), member)
			}
		}
	}
	add(nil, text)
	return values
}

func parseExample(t *testing.T, example string) configfile.File {
	t.Helper()
	f, err := configfile.Parse("the example", []byte(example))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestSettingsPageHasTheKeysOfTheCode(t *testing.T) {
	w := world.New(t)
	for _, file := range []struct {
		name  string
		known []configfile.Setting
		check func(configfile.File) ([]config.UnknownKey, error)
	}{
		{"config.json", append(config.Settings(), configfile.Setting{Key: "projects", Take: func(configfile.Node) error { return nil }}),
			func(f configfile.File) ([]config.UnknownKey, error) { return config.Config{File: f}.Check() }},
		{"policy.json", config.PolicySettings(),
			func(f configfile.File) ([]config.UnknownKey, error) { return config.Policy{File: f}.Check() }},
	} {
		onPage := map[string]string{}
		for _, example := range blocksUnder(w, settingsPage, file.name, "jsonc") {
			if unknown, err := file.check(parseExample(t, example)); err != nil || len(unknown) > 0 {
				t.Errorf("an example of %s has the error %v and the unknown keys %v", file.name, err, unknown)
			}
			maps.Copy(onPage, valuesInExample(t, example))
		}
		inCode := keysInCode(file.known, nil)
		for key := range inCode {
			if onPage[key] == "" {
				t.Errorf("the examples of %s lack %s", file.name, key)
			}
		}
		for key := range onPage {
			if _, ok := inCode[key]; !ok {
				t.Errorf("the code takes no %s in %s", key, file.name)
			}
		}
	}
}

func TestSettingsPageHasTheDefaults(t *testing.T) {
	example := blocksUnder(world.New(t), settingsPage, "config.json", "jsonc")[0]
	onPage := valuesInExample(t, example)
	defaults := keysInCode(config.Settings(), nil)
	known := config.Settings()
	loaded := keysInCode(known, nil)
	f := parseExample(t, example)
	if err := f.Decode(known...); err != nil {
		t.Fatal(err)
	}
	// Two names for one setting fill the same variable, and one of them is enough to show its default.
	shown := map[any]bool{}
	for key, s := range loaded {
		shown[s.Into] = shown[s.Into] || onPage[key] != "null"
	}
	for key, s := range loaded {
		isSection := keysAt(config.Settings(), strings.Split(key, ".")) != nil
		switch {
		case isSection, strings.Contains(key, anyName), strings.Contains(key, anyItem):
		case onPage[key] == "":
			t.Errorf("the complete example lacks %s", key)
		case s.Into == nil:
			if onPage[key] != "[]" && onPage[key] != "{}" {
				t.Errorf("%s is empty by default, and the page has %s", key, onPage[key])
			}
		default:
			got, want := reflect.ValueOf(s.Into).Elem(), reflect.ValueOf(defaults[key].Into).Elem()
			hasDefault := !want.IsZero() || want.Kind() == reflect.Bool || want.Type() == reflect.TypeFor[int]()
			if !got.Equal(want) || hasDefault && !shown[s.Into] {
				t.Errorf("%s is %v by default, and the page has %s", key, want, onPage[key])
			}
		}
	}
}

func TestSettingsPageHasTheDefaultsOfAPrice(t *testing.T) {
	example := blocksUnder(world.New(t), settingsPage, "config.json", "jsonc")[1]
	overrides, err := config.Config{File: parseExample(t, example)}.Catalog()
	if err != nil {
		t.Fatal(err)
	}
	p, _ := overrides.Price("my-model")
	if p.LongAbove != catalog.LongPrompt || p.LongFactor != 1 || p.LongOutputFactor != 0 || p.FastFactor != 1 {
		t.Errorf("the optional keys of the price change it: %+v", p)
	}
}

func TestSettingsPageHasTheVariables(t *testing.T) {
	// Our own programs pass these to each other.
	internal := regexp.MustCompile(`^DOWNSHIFT_(CLAIMED_.*|FILTER_ROOT|FILTER_SESSION|EMPTY|JUDGING|PLUGIN|REPEATED|WRAP)$`)
	variable := regexp.MustCompile(`DOWNSHIFT_[A-Z_]+`)
	w := world.New(t)
	sources := w.Files(world.InRepo("cmd"))
	maps.Copy(sources, w.Files(world.InRepo("pkg")))
	sources["install.sh"] = w.Read(world.InRepo("scripts/install.sh"))
	isSource, isTest := regexp.MustCompile(`\.(go|js|sh)$`), regexp.MustCompile(`[_.]test\.(go|js)$|/testdata/|/node_modules/`)
	var inCode []string
	for path, text := range sources {
		if isSource.MatchString(path) && !isTest.MatchString(path) {
			inCode = append(inCode, slices.DeleteFunc(variable.FindAllString(text, -1), internal.MatchString)...)
		}
	}
	inCode = slices.Compact(slices.Sorted(slices.Values(inCode)))
	_, section, _ := strings.Cut(w.Read(world.InRepo(settingsPage)), "\n## Variables\n")
	onPage := slices.Compact(slices.Sorted(slices.Values(variable.FindAllString(section, -1))))
	if !slices.Equal(inCode, onPage) {
		t.Errorf("the code has %v\nthe page has %v", inCode, onPage)
	}
}

func TestSettingsPageCommandsRun(t *testing.T) {
	w := world.New(t)
	w.Install("~/bin", "ds-setup")
	w.Sh("set -e\n" + blocksUnder(w, settingsPage, "Changing a setting", "sh")[0])
	world.Want(t, "config.json", w.Read("~/.downshift/config.json"), `"control_share": 0.2`, "api.example.com", "!guard")
}
