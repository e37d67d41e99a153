//go:build e2e && linux

package claude

import (
	"path/filepath"
	"testing"

	"downshift/scripts/e2e/world"
)

// Without XDG_RUNTIME_DIR the vault is in /dev/shm, and the sandbox has a /dev of its own.
func TestRedactRestoresInTheSandbox(t *testing.T) {
	for _, setup := range []string{"mod", "hook"} {
		t.Run(setup, func(t *testing.T) {
			t.Parallel()
			w := New(t)
			w.useSandbox("", "")
			secret := world.NewSecret()
			w.Write(".env", "TOKEN="+secret+"\n")
			w.SetUp("--with", "redact")
			if setup == "hook" {
				w.removeMods()
			}
			s := w.Run(Script{mainLane: {
				calls(Bash("cat .env")),
				using(func(p string) Block { return Bash("printf %s " + p + " >used; go version pass") }),
			}}, "--permission-mode", "manual")
			world.Want(t, "the command", s.result(1), inSandbox)
			world.Want(t, "the file", w.Read("used"), secret)
			s.wantHidden(map[string]string{".env": secret})
			if left, _ := filepath.Glob(w.Path("~/../tmp/downshift-values-*/*")); len(left) > 0 {
				t.Errorf("left behind: %q", left)
			}
		})
	}
}
