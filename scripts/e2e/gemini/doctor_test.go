package gemini

import (
	"regexp"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// This test needs no client. Each fix is made as the finding words it.
func TestGeminiDoctor(t *testing.T) {
	const settings = "~/.gemini/settings.json"
	w := world.New(t)
	w.Install("~/bin", append([]string{"ds-setup", "ds-doctor"}, world.HookBinaries()...)...)
	w.Sh("ds-setup --harness gemini-cli --with redact,stash,guard")
	examine := func(wantCode int, want ...string) string {
		t.Helper()
		stdout, stderr, code := w.Exec("", nil, w.Path("~/bin/ds-doctor"))
		_, report, _ := strings.Cut(stdout, "Gemini CLI\n")
		for _, text := range want {
			if !strings.Contains(report, text) {
				t.Errorf("want %q in:\n%s", text, report)
			}
		}
		if code != wantCode {
			t.Errorf("exit %d:\n%s%s", code, stdout, stderr)
		}
		return report
	}
	examine(0, "does not trust")
	w.Write("~/.gemini/trustedFolders.json", `{`+world.JSON(w.Path("lib"))+`: "TRUST_PARENT"}`)
	report := examine(0)
	if strings.Contains(report, "does not trust") || strings.Count(report, "answers a sample event") != len(world.HookBinaries()) {
		t.Errorf("a sound installation:\n%s", report)
	}

	sound := w.Read(settings)
	guard := regexp.MustCompile(`"if command -v ds-guard .*; exit 0"`).FindString(sound)
	for _, c := range []struct{ key, broken, mended, fix string }{
		{"hooksConfig", `{"enabled": false}`, `{}`, `Remove "enabled"`},
		{"hooksConfig", `{"disabled": [` + guard + `]}`, `{"disabled": []}`, `Remove it from "hooksConfig.disabled"`},
		{"model", `{"summarizeToolOutput": {"run_shell_command": {}}}`, `{}`, `Remove "summarizeToolOutput"`},
		{"tools", `{"disableLLMCorrection": false}`, `{}`, `Remove "disableLLMCorrection"`},
	} {
		w.Write(settings, `{"`+c.key+`": `+c.broken+`,`+sound[1:])
		examine(1, c.fix)
		w.Write(settings, `{"`+c.key+`": `+c.mended+`,`+sound[1:])
		examine(0)
	}
	w.Write(settings, `{"tools": {"exclude": ["read_file"]},`+sound[1:])
	examine(0, "no result is shortened here")

	runFix := func(finding string) {
		t.Helper()
		_, rest, _ := strings.Cut(examine(1, finding), finding)
		_, rest, _ = strings.Cut(rest, "Fix: Run: ")
		fix, _, _ := strings.Cut(rest, "\n")
		w.Sh(fix)
		examine(0)
	}
	w.Write(settings, strings.Replace(sound, guard, strings.Replace(guard, `; exit 0"`, `"`, 1), 1))
	runFix("was edited")

	sound = w.Read(settings)
	for flaw, text := range map[string]string{
		"a byte order mark": "\ufeff" + sound,
		"a trailing comma":  `{"ui": {"a": [1, /* b */],},` + sound[1:],
	} {
		w.Write(settings, text)
		examine(1, "Remove "+flaw)
	}
	w.Write(settings, `{"ui": {"a": ",]" /* ,} */},`+sound[1:])
	examine(0)

	w.Sh("ds-setup --harness gemini-cli --without stash && ds-setup --harness gemini-cli --scope project --with stash")
	const fix = "ds-setup --harness gemini-cli --with redact,compact,stash"
	examine(0, "ds-stash sees no result here", fix)
	w.Sh(fix)
	if strings.Contains(examine(0), "sees no result") {
		t.Error("the fix has not helped")
	}
}
