package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"downshift/pkg/config"
)

func TestFilesInTheStateDirectory(t *testing.T) {
	needPOSIX(t)
	for name, c := range map[string]struct {
		file, text string
		mode       os.FileMode
		want       finding
	}{
		"a private log":   {"a.jsonl", "", 0o600, pass("is private and writable")},
		"an open log":     {"a.jsonl", "", 0o644, warn("a.jsonl is open to other users", "chmod 600")},
		"a read-only log": {"a.jsonl", "", 0o400, fail("a.jsonl is read-only", "chmod 600")},
		"open settings":   {"config.json", "{}", 0o644, pass("is private and writable")},
		"a whole key":     {"redact.key", strings.Repeat("k", config.RedactKeySize), 0o600, pass("is private and writable")},
		"a short key":     {"redact.key", "k", 0o600, fail("key is damaged", "Replace or delete")},
	} {
		t.Run(name, func(t *testing.T) {
			x, state := newExam(t)
			write(t, filepath.Join(state, c.file), c.text, c.mode)
			x.state()
			checkFindings(t, x, c.want)
		})
	}
}

func TestTheStateDirectory(t *testing.T) {
	needPOSIX(t)
	withMode := func(mode os.FileMode) func(*testing.T, string) {
		return func(t *testing.T, state string) {
			must(t, os.Mkdir(state, mode))
			must(t, os.Chmod(state, mode))
		}
	}
	unusable := fail("cannot be used as a directory", "Set DOWNSHIFT_STATE_DIR")
	for name, c := range map[string]struct {
		prepare func(t *testing.T, state string)
		want    finding
	}{
		"missing":           {func(*testing.T, string) {}, pass("will be created")},
		"open":              {withMode(0o755), warn("is open to other users", "chmod 700")},
		"read-only":         {withMode(0o500), fail("is read-only", "chmod 700")},
		"a file":            {func(t *testing.T, state string) { write(t, state, "", 0o600) }, unusable},
		"in a missing home": {func(t *testing.T, state string) { t.Setenv("HOME", state) }, unusable},
		"with no home":      {func(t *testing.T, _ string) { t.Setenv("HOME", "") }, fail("no home directory", "Set DOWNSHIFT_STATE_DIR")},
		"named, with missing parents": {
			func(t *testing.T, state string) { t.Setenv("DOWNSHIFT_STATE_DIR", filepath.Join(state, "a", "b")) }, pass("will be created"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			x, state := newExam(t)
			c.prepare(t, state)
			x.state()
			checkFindings(t, x, c.want)
		})
	}
}

func TestSettings(t *testing.T) {
	defaults, valid := pass("the defaults apply"), pass("is valid")
	for name, c := range map[string]struct {
		config, policy, variable string
		want                     []finding
	}{
		"none":            {want: []finding{defaults}},
		"both files":      {config: `{}`, policy: `{"version":1}`, want: []finding{pass("config.json is valid"), pass("policy.json is valid")}},
		"broken settings": {config: "{\n\n!}", want: []finding{fail("do nothing", "Fix line 3 of")}},
		"a broken policy": {policy: "{\n!}", want: []finding{fail("policy.json", "Fix line 2 of")}},
		"a misspelt key":  {config: `{"route":{"enabeld":false}}`, want: []finding{fail("is ignored", `Change "enabeld" to "enabled"`)}},
		"an unknown key":  {config: `{"telescope":1}`, want: []finding{warn("newer release", `Remove "telescope"`)}},
		"routing off":     {config: `{"route":{"enabled":false}}`, want: []finding{valid, warn("routing is turned off", "route.enabled true")}},
		"all in control":  {config: `{"route":{"control_share":1}}`, want: []finding{valid, warn("control group", "Lower")}},
		"compaction off":  {policy: `{"exec":false}`, want: []finding{valid, warn("ds-compact is turned off", `Remove "exec"`)}},
		"routing off by a variable": {
			variable: "DOWNSHIFT_NO_ROUTE=1", want: []finding{defaults, warn("routing is turned off", "Unset DOWNSHIFT_NO_ROUTE")},
		},
		"compaction off by a variable": {
			variable: "DOWNSHIFT_EXEC=0", want: []finding{defaults, warn("ds-compact is turned off", "Unset DOWNSHIFT_EXEC")},
		},
		"a bad variable": {
			variable: "DOWNSHIFT_CONTROL_SHARE=half", want: []finding{defaults, fail("does nothing", "Unset DOWNSHIFT_CONTROL_SHARE")},
		},
	} {
		t.Run(name, func(t *testing.T) {
			x, state := newExam(t)
			if c.config != "" {
				write(t, filepath.Join(state, "config.json"), c.config, 0o600)
			}
			if c.policy != "" {
				write(t, filepath.Join(x.Dir, ".downshift", "policy.json"), c.policy, 0o600)
			}
			if variable, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(variable, value)
			}
			x.settings()
			checkFindings(t, x, c.want...)
		})
	}
}
