package patch

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPatchGivesEachFilesNewText(t *testing.T) {
	const old = "[a]\nport = 1\n[b]\nport = 1\nhost = x\n"
	for name, c := range map[string]struct{ patch, want string }{
		"added":             {"*** Add File: f\n+one\n+two", "f=one\ntwo\n"},
		"deleted":           {"*** Delete File: f", "f="},
		"the first match":   {"*** Update File: f\n@@\n-port = 1\n+port = 2", "f=[a]\nport = 2\n[b]\nport = 1\nhost = x\n"},
		"under a heading":   {"*** Update File: f\n@@ [b]\n-port = 1\n host = x", "f=[a]\nport = 1\n[b]\nhost = x\n"},
		"two hunks":         {"*** Update File: f\n@@\n-port = 1\n@@\n-port = 1\n+port = 3", "f=[a]\n[b]\nport = 3\nhost = x\n"},
		"the first line":    {"*** Update File: f\n-[a]\n+[c]", "f=[c]\nport = 1\n[b]\nport = 1\nhost = x\n"},
		"appended":          {"*** Update File: f\n@@\n+last\n*** End of File", "f=" + old + "last\n"},
		"part of a line":    {"*** Update File: f\n-ort = 1", "f fails"},
		"two files":         {"*** Delete File: f\n*** Add File: g\n+*** Add File: h", "f=|g=*** Add File: h\n"},
		"moved over a file": {"*** Update File: f\n*** Move to: g", "f=|g fails"},
	} {
		var got []string
		for _, change := range Read("*** Begin Patch\r\n"+c.patch+"\n*** End Patch\n", "/p") {
			text, err := change.Apply(old)
			text = "=" + text
			if err != nil {
				text = " fails"
			}
			got = append(got, strings.TrimPrefix(filepath.ToSlash(change.Path), "/p/")+text)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Update File: f\n*** Move to: g\n@@ a\n a\n-b\n+c\n*** Add File: h\n+x", "a\nb\n")
	f.Fuzz(func(t *testing.T, patch, text string) {
		for _, change := range Read(patch, "/p") {
			if after, _ := change.Apply(text); !strings.HasPrefix(filepath.ToSlash(change.Path), "/") || len(after) > len(text)+2*len(patch)+2 {
				t.Fatalf("%+v gives %q", change, after)
			}
		}
	})
}
