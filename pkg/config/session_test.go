package config_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"downshift/pkg/config"
)

func TestAProtectorIsOffOnlyByTheUsersChoice(t *testing.T) {
	home, _ := filepath.EvalSymlinks(t.TempDir())
	off := filepath.Join(home, "off")
	sub := filepath.Join(off, "sub")
	text := fmt.Sprintf(`{"projects": {%q: {"guard": {"enabled": false}, "redact": {"enabled": false}}}}`, off)
	if err := os.MkdirAll(sub, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(home, "config.json"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DOWNSHIFT_STATE_DIR", home)
	for name, c := range map[string]struct {
		root, dir, pause string
		on               bool
	}{
		"in the project":          {root: off, dir: sub},
		"started in a subfolder":  {root: sub, dir: sub},
		"after cd into it":        {root: home, dir: off, on: true},
		"after cd out of it":      {root: off, dir: home, on: true},
		"paused":                  {root: home, dir: home, pause: "s1:guard,redact"},
		"another session's pause": {root: home, dir: home, pause: "s2:guard,redact", on: true},
		"another tool's pause":    {root: home, dir: home, pause: "s1:stash", on: true},
	} {
		t.Setenv("DOWNSHIFT_OFF", c.pause)
		session := config.Session{ID: "s1", Root: c.root}
		guard, guardErr := session.Guard(c.dir)
		redact, redactErr := session.Redact(c.dir)
		if guard.Enabled != c.on || redact.Enabled != c.on || guardErr != nil || redactErr != nil {
			t.Errorf("%s: guard %v (%v), redact %v (%v)", name, guard.Enabled, guardErr, redact.Enabled, redactErr)
		}
	}
}
