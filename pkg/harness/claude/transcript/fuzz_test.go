package transcript

import (
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/history"
)

// FuzzClaudeTranscript checks that no transcript gives a negative count, which would pass for a saving.
func FuzzClaudeTranscript(f *testing.F) {
	f.Add([]byte(`{"type":"assistant","message":{"id":"m","model":"claude-opus-5",` +
		`"content":[{"type":"tool_use","id":"c","name":"Agent","input":{}}],` +
		`"usage":{"input_tokens":1,"output_tokens":2,"cache_creation_input_tokens":3,` +
		`"cache_creation":{"ephemeral_1h_input_tokens":4}}}}` + "\n" +
		`{"type":"cost-state","startTime":1,"modelUsage":{"claude-opus-5":{"inputTokens":9,"cacheCreationInputTokens":1}}}`))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		path := filepath.Join(dir, "s.jsonl")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		session := Source{}.Read(path)
		new(history.Ledger).Admit(session)
		for _, agent := range session.Agents() {
			for r := range agent.Counted() {
				if min(r.Input, r.Output, r.CacheRead, r.CacheWrite5m, r.CacheWrite1h, r.Searches) < 0 {
					t.Errorf("%+v", r)
				}
			}
		}
	})
}
