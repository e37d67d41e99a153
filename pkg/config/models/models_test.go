package models

import (
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/config/routing"
)

func TestOnlyTheUserNamesAClientsModels(t *testing.T) {
	state, project := t.TempDir(), t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", state)
	if err := os.Mkdir(filepath.Join(project, ".downshift"), 0o700); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{
		filepath.Join(state, "config.json"):                 `{"copilot": {"models": {"small": " qwen3:8b "}}}`,
		filepath.Join(project, ".downshift", "policy.json"): `{"copilot": {"models": {"small": "a", "mid": "b"}}}`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := Load("copilot", project); got != (Named{Small: "qwen3:8b"}) {
		t.Errorf("copilot has %+v", got)
	}
	if got := Load("cursor", project); got != (Named{}) {
		t.Errorf("cursor has %+v", got)
	}
	if ignored := routing.Ignored(project); len(ignored) != 1 {
		t.Errorf("want only the policy's key ignored, got %q", ignored)
	}
}
