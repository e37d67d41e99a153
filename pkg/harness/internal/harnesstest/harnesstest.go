// Package harnesstest has what the clients' tests share. Only tests import it.
package harnesstest

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/wire"
)

// clientVariables start the names of the variables by which a client or a user could change a test's result.
var clientVariables = []string{
	"ANTHROPIC", "CLAUDE", "CODEX", "COPILOT", "DOWNSHIFT", "GEMINI", "GROK", "KIROCREW", "OPENCODE", "XDG_CONFIG",
}

// Home gives a test its own home with the files, and none of the clients' variables. In a file, $HOME stands for that
// home. A file whose name starts with "ds-" can be run.
func Home(t testing.TB, files map[string]string) (home string) {
	t.Helper()
	home = t.TempDir()
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if slices.ContainsFunc(clientVariables, func(start string) bool { return strings.HasPrefix(name, start) }) {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH", filepath.Join(home, "system.json"))
	for name, text := range files {
		path, mode := filepath.Join(home, name), os.FileMode(0o644)
		if strings.HasPrefix(filepath.Base(name), "ds-") {
			mode = 0o755
			if runtime.GOOS == "windows" {
				path += ".exe"
			}
		}
		text = strings.ReplaceAll(text, "$HOME", filepath.ToSlash(home))
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), mode)); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

// HomeWithTools is Home with every tool of ours on PATH, in the home's folder bin.
func HomeWithTools(t testing.TB, files map[string]string) (home string) {
	t.Helper()
	all := map[string]string{}
	maps.Copy(all, files)
	for _, tool := range tools.All() {
		all["bin/"+tool.Binary()] = ""
	}
	home = Home(t, all)
	t.Setenv("PATH", filepath.Join(home, "bin"))
	return home
}

// Object parses a JSON text.
func Object(t testing.TB, text string) rawjson.Object {
	t.Helper()
	value, err := rawjson.Parse([]byte(text))
	if err != nil {
		t.Fatalf("%v: %s", err, text)
	}
	return value.Object()
}

// Sample returns a payload from a file, given without ".json". The home of the samples becomes the test's.
func Sample(t testing.TB, path string) rawjson.Object {
	t.Helper()
	text, err := os.ReadFile(path + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return Object(t, strings.ReplaceAll(string(text), "/home/dev", filepath.ToSlash(os.Getenv("HOME"))))
}

// AddSamples seeds a fuzz test with the small files that match a pattern.
func AddSamples(f *testing.F, pattern string) {
	files, _ := filepath.Glob(pattern)
	for _, file := range files {
		if data, err := os.ReadFile(file); err == nil && len(data) < 8<<10 {
			f.Add(data)
		}
	}
}

// Decode returns the event in a payload that a client must know as its own.
func Decode(t testing.TB, client wire.Client, p rawjson.Object) hook.Event {
	t.Helper()
	e, err := client.Decode(p)
	if err != nil || !client.Sent(p) {
		t.Fatalf("%s does not take %s: %v", client.Name(), p.Value(), err)
	}
	return e
}

// WithMembers adds JSON members to the object under a key.
func WithMembers(p rawjson.Object, key, members string) rawjson.Object {
	object := p.Get(key).Object()
	for _, m := range rawjson.Value("{" + members + "}").Object() {
		object = object.With(m.Key.Text(), m.Value)
	}
	return p.With(key, object.Value())
}

// CheckPlacement compares a spawn's placement with "MODEL|CHOSEN IN|FIXED", of which FIXED may be just the start.
func CheckPlacement(t testing.TB, client wire.Client, p rawjson.Object, want string) {
	t.Helper()
	at := Decode(t, client, p).Spawn.Placement()
	got := fmt.Sprintf("%s|%s|%s", at.Model, at.ChosenIn, at.Fixed)
	if !strings.HasPrefix(got, want) || strings.HasSuffix(want, "|") && got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
