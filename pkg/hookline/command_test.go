package hookline

import (
	"slices"
	"testing"

	"github.com/mattn/go-shellwords"

	"downshift/pkg/shell"
)

func TestParseCommand(t *testing.T) {
	for line, want := range map[string]string{
		"ds-route":                            "plain",
		`"$HOME/my bin/ds-route.exe" hook`:    "plain",
		"env A=1 ds-route hook":               "customised",
		"timeout 5 ds-route":                  "customised",
		"cd /é && ds-route hook":              "customised",
		"ds-route hook 2>/dev/null":           "customised",
		"sh -c 'ds-route hook'":               "customised",
		"ds-route hook # mine":                "customised",
		"$(go env GOPATH)/bin/ds-route hook":  "plain",
		"# ds-route hook":                     "foreign",
		"which ds-route":                      "foreign",
		"ds-route explain x; echo 'ds-route'": "foreign",
	} {
		got := "foreign"
		if c, ok := Parse(line); ok {
			got = map[bool]string{false: "plain", true: "customised"}[c.Customised]
		}
		if got != want {
			t.Errorf("%s: %s, want %s", line, got, want)
		}
	}
}

func TestWordsAreSplitAsShellwordsSplitsThem(t *testing.T) {
	for _, line := range []string{
		"", "  a\tb ", `a'b c'"d e"f`, `'it'\''s' "a \"b\" \\"`, `a\ b`, "é ü",
		"a;b", "a && b", "a|b", "a >f", "a 2>f", "a2 <f", "$HOME/a ~/b *",
		"$(a b)/c `d e`", "'open", `"open`,
	} {
		parser := shellwords.NewParser()
		want, err := parser.Parse(line)
		commands := shell.Split(line)
		if (commands == nil) != (err != nil) || err == nil && !slices.Equal(commands[0].Words, want) {
			t.Errorf("%q: got %+v, want %q, %v", line, commands, want, err)
		}
	}
}

func TestRedirected(t *testing.T) {
	for line, want := range map[string]bool{
		"ds-route hook":                     false,
		"ds-route hook 2>/dev/null":         false,
		"ds-route hook 2>>log 2>&1":         false,
		"ds-route hook; echo x >>log":       false,
		"sh -c 'ds-route hook 1>&2'":        true,
		"ds-route hook >/dev/null":          true,
		"ds-route hook 2>/dev/null >>log":   true,
		"cd /p >/dev/null && ds-route hook": false,
	} {
		if c, _ := Parse(line); c.Redirected != want {
			t.Errorf("%s: want %v", line, want)
		}
	}
}
