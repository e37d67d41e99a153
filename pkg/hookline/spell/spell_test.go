package spell

import (
	"strings"
	"testing"
	"unicode/utf8"

	"downshift/pkg/hookline"
)

// FuzzCommand checks that a line which we register is recognised again, wherever the binary is.
func FuzzCommand(f *testing.F) {
	f.Add("it's $my (tools)")
	f.Add(`a"b\c;d`)
	f.Fuzz(func(t *testing.T, dir string) {
		hookline.Parse(dir)
		if !utf8.ValidString(dir) || strings.ContainsRune(dir, 0) {
			return
		}
		program := "/" + dir + "/ds-redact"
		line := Line(hookline.Command{Chain: []string{program, program}})
		if c, ok := hookline.Parse(line); !ok || c.Customised || len(c.Chain) != 2 || c.Chain[0] != program || c.Chain[1] != program {
			t.Errorf("%s is read as %+v", line, c)
		}
	})
}
