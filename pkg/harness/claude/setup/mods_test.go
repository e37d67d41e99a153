package setup

import (
	"bytes"
	"regexp"
	"testing"
)

func TestAModsScriptStandsAlone(t *testing.T) {
	const program = `C:\my "tools"\ds.exe`
	imports := regexp.MustCompile(`(?m)^import .*`)
	for _, c := range []struct{ name, binary, shared string }{
		{"ds-route", "ds-route", "class Claims"},
		{"ds-compact", "ds-compact", "class Claims"},
		{"ds-redact", "ds-redact", "function ask"},
		{RestoreMod, "ds-redact", "function patch"},
	} {
		binary := c.binary
		script := namedMod(c.name, binary, program)[0].Text
		if line := imports.Find(script); line != nil {
			t.Errorf("%s's mod needs a file that is not installed: %s", binary, line)
		}
		if !bytes.Contains(script, []byte(c.shared)) {
			t.Errorf("%s's mod lacks the shared code", binary)
		}
		if got := ModProgram(script); got != program {
			t.Errorf("%s's mod starts %q, want %q", binary, got, program)
		}
	}
}

func TestSomeBinariesHaveNoMod(t *testing.T) {
	for _, binary := range []string{"ds-stash", "ds-guard", "ds-claims"} {
		if files := Mod(binary, binary); files != nil {
			t.Errorf("%s has a mod of %d files", binary, len(files))
		}
	}
}
