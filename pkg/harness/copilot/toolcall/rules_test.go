package toolcall

import (
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/harness/internal/harnesstest"
)

func TestWhatRunsUnasked(t *testing.T) {
	home := harnesstest.Home(t, map[string]string{
		"approved/.git/HEAD": "",
		".copilot/permissions-config.json": `{"locations": {"$HOME/approved": ` +
			`{"tool_approvals": [{"commandIdentifiers": ["ds-stash"]}], "allowed_directories": ["/opt/bin"]}}}`,
	})
	for _, c := range []struct {
		args, dir, program string
		want               bool
	}{
		{"", "other", "ds-stash", false},
		{"", "approved/src", "ds-stash", true},
		{"--deny-tool shell", "approved", "ds-stash", false},
		{"--allow-tool write shell(ds-stash)", "other", "ds-stash", true},
		{"--allow-tool=write,shell(ds-stash:*)", "other", "ds-stash", true},
		{"--allow-tool write -p shell(ds-stash)", "other", "ds-stash", false},
		{"--yolo --deny-tool shell(git:*)", "other", "/opt/bin/ds-stash", true},
		{"--yolo --deny-tool shell(ds-stash:*)", "other", "ds-stash", false},
		{"--allow-all-tools", "other", "/opt/bin/ds-stash", false},
		{"--allow-all-tools", "approved", "/opt/bin/ds-stash", true},
		{"--allow-all-tools --allow-all-paths", "other", "/opt/bin/ds-stash", true},
	} {
		client := process{1, strings.Fields(c.args)}
		if got := client.canRun(filepath.Join(home, c.dir), c.program+" get ds_0"); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestRulesThatAYesWouldOverride(t *testing.T) {
	for _, c := range []struct {
		args, file, text string
		want             bool
	}{
		{"--allow-all-tools", ".copilot/hooks/a.json", `{"hooks": {"preToolUse": []}}`, false},
		{"--deny-tool=shell(rm)", "other", "", true},
		{"--deny-url example.com", "other", "", true},
		{"", ".copilot/settings.json", `{"deniedUrls": ["example.com"]}`, true},
		{"", ".copilot/hooks/a.json", `{"hooks": {"permissionRequest": []}}`, true},
		{"", "project/.claude/settings.local.json", `{"hooks": {"PermissionRequest": []}}`, true},
	} {
		home := harnesstest.Home(t, map[string]string{c.file: c.text, "project/.git/HEAD": ""})
		if got := (process{1, strings.Fields(c.args)}).mayDeny(filepath.Join(home, "project", "src")); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if (process{}).canAsk(t.TempDir()) {
		t.Error("a client that cannot be found is taken to have a terminal")
	}
}
