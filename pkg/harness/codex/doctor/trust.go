package doctor

import (
	"path/filepath"
	"strings"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/codex/setup"
	"downshift/pkg/hookline"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
)

const trustFix = "Start codex, type /hooks and trust those of ours"

// checkTrust finds what keeps the client from running our hooks, about which "codex exec" says nothing.
func checkTrust(x *checkup.Exam, project string) {
	folder, settings := hooksFolder(project), filepath.Join(codex.Dir(), "config.toml")
	file := filepath.Join(folder, "hooks.json")
	text, _ := smallfile.Read(file, jsonfile.Limit)
	user, readable := codex.UserSettings()
	switch flaw := setup.NewHooks().Flaw(text); {
	case flaw != "":
		x.Fail("Remove "+flaw+" from "+file, "the client runs no hook in %s", file)
		return
	case !readable:
		x.Fail("Fix the file; codex names the line when it starts", "%s cannot be read", settings)
		return
	case user.Text("features", "hooks") == "false":
		x.Fail("Remove hooks = false from [features] in "+settings, "hooks are turned off")
		return
	case project != "" && user.Text("projects", project, "trust_level") == "untrusted":
		x.Fail("Trust the project: change its trust_level in "+settings, "the client loads no hook of a project that you do not trust")
		return
	}
	var untrusted, disabled []string
	for _, event := range jsonfile.Read(file).Get("hooks").Object() {
		for _, h := range codex.HooksOf(file, event.Key.Text(), event.Value) {
			command, ours := hookline.Parse(h.Line)
			if !ours {
				continue
			}
			label := command.Tool().Binary() + " at " + event.Key.Text()
			if trusted := h.State(user, "trusted_hash"); trusted == "" || h.Hash != "" && trusted != h.Hash {
				untrusted = append(untrusted, label)
			} else if h.State(user, "enabled") == "false" {
				disabled = append(disabled, label)
			}
		}
	}
	if untrusted != nil {
		x.Fail(trustFix, "the client skips hooks in %s that you have not trusted as they are now: %s", file, strings.Join(untrusted, ", "))
	}
	if disabled != nil {
		x.Fail("Start codex, type /hooks and turn them on", "hooks in %s are turned off: %s", file, strings.Join(disabled, ", "))
	}
	if untrusted == nil && disabled == nil {
		x.Pass("you trust our hooks in %s", file)
	}
}
