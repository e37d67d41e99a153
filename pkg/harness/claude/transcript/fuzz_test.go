package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/rawjson"
)

// FuzzClaudeTranscript checks that no transcript gives a negative count, which would pass for a saving.
func FuzzClaudeTranscript(f *testing.F) {
	f.Add([]byte(`{"type":"assistant","message":{"id":"m","model":"claude-opus-5",` +
		`"content":[{"type":"tool_use","id":"c","name":"Agent","input":{}}],` +
		`"usage":{"input_tokens":1,"output_tokens":2,"cache_creation_input_tokens":3,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":4}}}}` + "\n"))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(dir, "s.jsonl")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		child, _ := readChild(path)
		for _, u := range child.Models {
			if min(u.Input, u.Output, u.CacheRead, u.CacheWrite5m, u.CacheWrite1h, u.Searches) < 0 {
				t.Errorf("%+v", u)
			}
		}
		if _, err := ReadHistory(dir, func(rawjson.Object) error { return nil }, func(int, int) {}); err != nil {
			t.Error(err)
		}
	})
}
