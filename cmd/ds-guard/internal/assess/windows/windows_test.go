package windows

import (
	"os"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

var translations = map[string]func(string) (string, bool){"PowerShell": fromPowerShell, "cmd": fromCmd}

// A translation that Bash cannot parse would hide the commands after its mistake.
func FuzzEveryTranslationIsBash(f *testing.F) {
	cases, err := os.ReadFile("../testdata/windows.txt")
	if err != nil {
		f.Fatal(err)
	}
	for row := range strings.Lines(string(cases)) {
		f.Add(strings.ReplaceAll(strings.SplitN(row, " ", 3)[2], "⏎", "\n"))
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\x00", "")
		for name, translate := range translations {
			line, _ := translate(text)
			if _, err := syntax.NewParser().Parse(strings.NewReader(line), ""); err != nil {
				t.Errorf("%q as %s became %q: %v", text, name, line, err)
			}
		}
	})
}

func TestHugeLinesGiveBoundedTranslations(t *testing.T) {
	units := []string{"(", "{", `"$(`, "a|", "a&&", "$a=", "$a.b", "if(a){}", "if(a){}$a=", "%{a}|", "gci a,b|", "'a'+", "if a==b "}
	for _, unit := range units {
		for name, translate := range translations {
			if line, _ := translate(strings.Repeat(unit, 1<<16/len(unit))); len(line) > 2*maxWork {
				t.Errorf("%q as %s became %d bytes", unit, name, len(line))
			}
		}
	}
}
