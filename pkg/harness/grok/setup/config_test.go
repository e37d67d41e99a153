package setup

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"downshift/pkg/harness/internal/tomlfile"
)

const testPart = "reasoning_effort=low model=cheap"

var layouts = []struct {
	text  string
	added bool
	note  string
}{
	{"", true, ""},
	{"# mine\n[ui]\ntheme = 'dark' # too\n", true, ""},
	{"\ufeff[ui]\r\nx = nan\r\n", true, ""},
	{"\ufeff", true, ""},
	{"x = 1 # no final newline", true, ""},
	{"[subagents]\nenabled = true\n", true, ""},
	{"[subagents]\nenabled = false\n", true, ""},
	{"subagents.roles.mine.model = 'm'\n", true, ""},
	{"[subagents]\nmodels = { plan = 'm' }\n[[hooks.x]]\n", true, ""},
	{"x = '''\n" + blockBegin + "\n[subagents.roles.explore]\n" + blockEnd + "\n'''\n", true, ""},
	{"[subagents.roles.\"explore\"]\nreasoning_effort = 'high'\n", false, ""},
	{"subagents.roles.explore.model = 'm'\n", false, ""},
	{"subagents = { enabled = true }\n", false, "inline table"},
	{"[subagents]\nroles = {}\n", false, "inline table"},
	{"[[subagents]]\n", false, "cannot be added"},
	{"subagents = 1\n", false, "cannot be added"},
	{"[ui", false, "not valid TOML"},
}

func mergedText(t *testing.T, text string, part []byte) string {
	t.Helper()
	merged, err := configFormat{}.Merge("config.toml", []byte(text), part)
	if err != nil {
		t.Fatal(err)
	}
	return string(merged)
}

func TestGrokConfigLayouts(t *testing.T) {
	for _, c := range layouts {
		got := mergedText(t, c.text, []byte(testPart))
		note := strings.Join(configFormat{wanted: testPart}.Warnings("config.toml", []byte(got)), "")
		if got != c.text != c.added || !strings.Contains(note, c.note) || c.note == "" && note != "" {
			t.Errorf("%q became %q, with the note %q", c.text, got, note)
		}
		if back := mergedText(t, got, nil); back != c.text && (strings.HasSuffix(c.text, "\n") || back != c.text+"\n") {
			t.Errorf("%q came back as %q", c.text, back)
		}
		if strings.Contains(c.text, "\r") && strings.Count(got, "\r\n") != strings.Count(got, "\n") {
			t.Errorf("mixed line ends in %q", got)
		}
	}
}

func TestGrokConfigRemovalAfterEdits(t *testing.T) {
	const own = "[ui]\nx = 1\n"
	const rest = own + "[subagents]\nenabled = true\n"
	const role = rest + "[subagents.roles.explore]\ndefault_capability_mode = \"read-only\"\n"
	text := mergedText(t, own, []byte(testPart))
	for edited, want := range map[string]string{
		text + "[later]\ny = 2\n":                             own + "[later]\ny = 2\n",
		text + "[subagents.models]\nplan = 'm'\n":             rest + "[subagents.models]\nplan = 'm'\n",
		text + "prompt_file = 'p'\n":                          role + "prompt_file = 'p'\n",
		strings.Replace(text, `= "low"`, `= "high"`, 1):       role + "reasoning_effort = \"high\"\n",
		strings.Replace(text, `= "low"`, `= "low" # mine`, 1): own + "# mine\n",
	} {
		if got := mergedText(t, edited, []byte(testPart)); got != edited {
			t.Errorf("another run made %q of %q", got, edited)
		}
		if got := mergedText(t, edited, nil); got != want {
			t.Errorf("%q became %q", edited, got)
		}
	}
	if _, err := (configFormat{}).Merge("config.toml", []byte(text+"[ui"), nil); err == nil {
		t.Error("the block stayed in a broken file without a word")
	}
}

func TestGrokConfigThatGrokHasSaved(t *testing.T) {
	doc, _ := tomlfile.Parse([]byte(mergedText(t, "x = 1\n", []byte(testPart))))
	saved, _ := toml.Marshal(doc)
	if got := mergedText(t, string(saved), []byte(testPart)); got != string(saved) {
		t.Errorf("another run made %q", got)
	}
	if got := mergedText(t, string(saved), nil); strings.TrimSpace(got) != "x = 1" {
		t.Errorf("removal left %q", got)
	}
}

func FuzzGrokConfig(f *testing.F) {
	for _, c := range layouts {
		f.Add([]byte(c.text), []byte("[later]\ny = 2\n"))
		f.Add([]byte(c.text), []byte("y = 2"))
	}
	f.Fuzz(func(t *testing.T, text, later []byte) {
		g, part := configFormat{}, []byte(testPart)
		merged, err := g.Merge("", text, part)
		if again, _ := g.Merge("", merged, part); err != nil || !bytes.Equal(again, merged) {
			t.Fatalf("%q, then %q (%v)", merged, again, err)
		}
		before, invalid := tomlfile.Parse(text)
		if _, err := tomlfile.Parse(merged); invalid == nil && err != nil || invalid != nil && !bytes.Equal(merged, text) {
			t.Fatalf("wrote %q", merged)
		}
		if invalid != nil || writtenWords(before) != nil || !bytes.Equal(withoutLines(text, nil), text) {
			return // what follows is about a valid file with nothing of ours
		}
		bare, err := g.Merge("", merged, nil)
		if !bytes.HasPrefix(merged, text) || err != nil || !bytes.HasPrefix(bare, text) || len(bytes.TrimSpace(bare[len(text):])) > 0 {
			t.Fatalf("%q came back as %q (%v)", merged, bare, err)
		}
		edited := slices.Concat(merged, later)
		if _, invalid := tomlfile.Parse(edited); invalid == nil {
			bare, err := g.Merge("", edited, nil)
			if doc, invalid := tomlfile.Parse(bare); err != nil || invalid != nil || writtenWords(doc) != nil {
				t.Fatalf("%q became %q (%v)", edited, bare, err)
			}
		}
	})
}
