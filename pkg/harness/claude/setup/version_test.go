package setup

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The client never updates a plugin whose version stays the same.
func TestPluginsVersionChangesWithItsFiles(t *testing.T) {
	hooks, _ := filepath.Glob("plugin/hooks/*")
	modules, _ := filepath.Glob("plugin/*.js")
	sum := sha256.New()
	for _, file := range append(hooks, modules...) {
		if name := filepath.Base(file); strings.HasPrefix(name, "redact") || name == "patch.js" || name == "cache.js" {
			continue // The plugin does not load the mods that are opt-in.
		}
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		sum.Write(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")))
	}
	const manifest = "plugin/.claude-plugin/plugin.json"
	text, _ := os.ReadFile(manifest)
	if want := fmt.Sprintf(`+%x"`, sum.Sum(nil)[:4]); !bytes.Contains(text, []byte(want)) {
		t.Errorf("the version in %s must end in %s", manifest, want)
	}
}
