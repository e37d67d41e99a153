package tomlfile

import (
	"maps"
	"strings"
	"testing"
)

func flatTOML(text string) (map[string]string, bool) {
	doc, err := Parse([]byte(text))
	return doc.Flatten(), err == nil
}

const flatSample = `# a comment
a."b c".d = "x # y" # z
when = 2026-01-01 00:00:00
[[t.list]]
n = [1, # one
  [2], ]
[ u ]
long = """
[not.a.table] \""" """"
inline = { k = 'C:\', e = {} }
`

func TestFlatTOML(t *testing.T) {
	want := map[string]string{
		"a.b c.d": "x # y", "when": "2026-01-01T00:00:00", "t.list.n": "2",
		"u.long": "[not.a.table] \"\"\" \"", "u.inline.k": `C:\`,
	}
	if got, ok := flatTOML(flatSample); !ok || !maps.Equal(got, want) {
		t.Errorf("got %q, %v", got, ok)
	}
	for _, broken := range []string{"[a", "a", "a =", "a = 'b\n'", "a = [1", "a = " + strings.Repeat("[", 1<<20)} {
		if _, ok := flatTOML(broken); ok {
			t.Errorf("%.20q was read", broken)
		}
	}
}

func FuzzTOML(f *testing.F) {
	f.Add(flatSample)
	f.Fuzz(func(t *testing.T, text string) {
		if _, ok := flatTOML(text); ok && !strings.Contains(text, "a_new_table") {
			if values, ok := flatTOML(text + "\n[a_new_table]\nk = 'v'"); !ok || values["a_new_table.k"] != "v" {
				t.Errorf("a table after %q is lost", text)
			}
		}
	})
}

const sample = "\ufeff" + `# model = "no"
model = "a#b" # why
when = 1979-05-27 07:32:00
text = """
model = "no" \
  ""quoted"""""
path = 'C:\dir'
agents.scout = { config_file = "x\u0079", list = [1, [2], { a = 'b' },], }` + "\r" + `
[hooks . state."/my home/hooks.json:stop:0:0"]
enabled = false
[[fruit]]
[[fruit]]
[fruit.skin]
colour = '''red'''
`

func TestTOML(t *testing.T) {
	doc, err := Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	for want, got := range map[string]string{
		"a#b": doc.Text("model"), `C:\dir`: doc.Text("path"), "xy": doc.Text("agents", "scout", "config_file"),
		"false": doc.Text("hooks", "state", "/my home/hooks.json:stop:0:0", "enabled"),
		"red":   doc.Tables("fruit")[1].Text("skin", "colour"),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, broken := range []string{"a", "a =", `a = "b`, "[a", "a = [1", "a = {b}", `a = "\q"`, "a = " + strings.Repeat("[", 1e6)} {
		if _, err := Parse([]byte(broken)); err == nil {
			t.Errorf("%.20q was read", broken)
		}
	}
}

// Each of these is valid TOML that is easy to misread.
func TestStringsAreReadAsTheSpecificationSays(t *testing.T) {
	for text, want := range map[string]string{
		"k = \"\"\"\ngpt-5\"\"\"": "gpt-5",
		"k = '''\r\ngpt-5'''":     "gpt-5",
		`k = "a\eb"`:              "a\x1bb",
		"k = 0x10":                "16",
	} {
		if doc, err := Parse([]byte(text)); err != nil || doc.Text("k") != want {
			t.Errorf("%q is read as %q, %v", text, doc.Text("k"), err)
		}
	}
}
