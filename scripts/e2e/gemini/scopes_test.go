//go:build e2e

package gemini

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestGeminiInBothScopesLogsOnce(t *testing.T) {
	w := newWorld(t, "")
	secret := world.NewSecret()
	w.Write("~/bin/go", noisyGo)
	w.Write(".env", "TOKEN="+secret+"\n")
	w.register("--with guard,redact")
	w.register("--scope project --with guard,redact")
	calls := together(spawn("generalist", world.RetryLookup), shell("go test -v"), shell("cat .env"), shell("git push -f origin main"))
	s := w.run(script{"": {calls}, "retry limit": nil}, "--yolo")
	s.wantHidden(secret)
	s.wantModels("retry limit", "flash-lite")
	for _, kind := range []string{"decision", "usage", "session", "compaction", "redaction", "guard"} {
		if records := w.Records(kind); len(records) != 1 {
			t.Errorf("%d records of the kind %q", len(records), kind)
		}
	}
}
