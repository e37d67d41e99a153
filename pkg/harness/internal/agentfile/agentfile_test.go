package agentfile

import (
	"strings"
	"testing"
)

// FuzzAgentFile checks that a value never carries more of the file than its own line.
func FuzzAgentFile(f *testing.F) {
	f.Add("---\nname: a\nmodel:\n  b\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		if a, _ := Parse(text); strings.Contains(a.Name+a.Model+a.Effort, "\n") {
			t.Errorf("%+v", a)
		}
	})
}
