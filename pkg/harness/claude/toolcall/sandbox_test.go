//go:build unix

package toolcall

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func TestSandboxHides(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	if err := os.MkdirAll(filepath.Join(home, "private", "state"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("private/state", filepath.Join(home, ".downshift")); err != nil {
		t.Fatal(err)
	}
	sandbox := func(members string) string { return `{"sandbox":{"enabled":true,` + members + `}}` }
	denyRead := func(path string) string { return sandbox(`"filesystem":{"denyRead":["` + path + `"]}`) }
	permissions := func(members string) string { return `{"sandbox":{"enabled":true},"permissions":{` + members + `}}` }
	hiding := []string{
		denyRead("~"), denyRead("~/"), denyRead("/"), denyRead(home), denyRead("~/.downshift"), denyRead("~/.downshift/"),
		denyRead("~/.*"), denyRead("~/.d?wnshift"), denyRead("~/.[a-z]*"), denyRead("../.downshift"), denyRead("~/private"),
		permissions(`"deny":["Read(~/.downshift/**)"]`),
		permissions(`"deny":["Read(/` + home + `/**/shell-prefix)"]`),
		permissions(`"blockReadsOutsideWorkingDirectories":true`),
		sandbox(`"credentials":{"files":[{"path":"~/.downshift","mode":"deny"}]}`),
		sandbox(`"filesystem":{"aNewKey":true}`),
	}
	harmless := []string{
		`{}`,
		strings.Replace(denyRead("~"), "true", "false", 1),
		denyRead("~/.ssh"), denyRead("~/.down"), denyRead("~/.downshift/redact.key"), denyRead("~/**/*.pem"),
		permissions(`"deny":["Read(**/.env)","Read(./secrets/**)","Edit(~/**)"]`),
		sandbox(`"filesystem":{"denyWrite":["~"]}`),
	}
	for want, list := range map[bool][]string{true: hiding, false: harmless} {
		for _, settings := range list {
			e := hook.Event{Dir: "/work/project", Payload: rawjson.Value(`{"downshift_mod":{"settings":` + settings + `}}`).Object()}
			if got := sandboxHides(e, filepath.Join(home, ".downshift", "shell-prefix")); got != want {
				t.Errorf("%s: got %v", settings, got)
			}
		}
	}
}
