package route

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/hook"
)

func TestUsageThatComesTooLateIsLoggedAsAFault(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	recordUsage(hook.Event{Kind: hook.SessionEnd, Harness: "claude", Session: "s"}).Late()
	files, _ := filepath.Glob(filepath.Join(dir, "events-*.jsonl"))
	if len(files) != 1 {
		t.Fatalf("the log has the files %v", files)
	}
	log, err := os.ReadFile(files[0])
	if err != nil || !strings.Contains(string(log), `"kind":"fault"`) || !strings.Contains(string(log), `"code":"usage"`) {
		t.Errorf("%s, %v", log, err)
	}
}
