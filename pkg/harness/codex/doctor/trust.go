package doctor

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/codex/setup"
	"downshift/pkg/hookline"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

const trustFix = "Start codex, type /hooks and trust those of ours"

// A trustedHook is a hook of ours as the client knows it.
type trustedHook struct {
	label string
	// place is its position in the file. The client keeps the user's trust under the file's path followed by this.
	place string
	// hash is what the user's trust must name, or "" for a hook with options that we cannot account for.
	hash string
}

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
		x.Fail("Mend the file; codex names the line when it starts", "%s cannot be read", settings)
		return
	case user.Text("features", "hooks") == "false":
		x.Fail("Remove hooks = false from [features] in "+settings, "hooks are turned off")
		return
	case project != "" && user.Text("projects", project, "trust_level") == "untrusted":
		x.Fail("Trust the project: change its trust_level in "+settings, "the client loads no hook of a project that you do not trust")
		return
	}
	resolved, _ := filepath.EvalSymlinks(folder)
	var untrusted, disabled []string
	for _, h := range ourHooks(text) {
		state := func(key string) string {
			if value := user.Text("hooks", "state", file+h.place, key); value != "" {
				return value
			}
			return user.Text("hooks", "state", filepath.Join(resolved, "hooks.json")+h.place, key)
		}
		if trusted := state("trusted_hash"); trusted == "" || h.hash != "" && trusted != h.hash {
			untrusted = append(untrusted, h.label)
		} else if state("enabled") == "false" {
			disabled = append(disabled, h.label)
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

func ourHooks(text []byte) (hooks []trustedHook) {
	doc, _ := rawjson.Parse(text)
	for _, event := range doc.Object().Get("hooks").Object() {
		name := snakeCase(event.Key.Text())
		for g, group := range slices.Collect(event.Value.Elements()) {
			for i, handler := range slices.Collect(group.Object().Get("hooks").Elements()) {
				if command, ours := hookline.Parse(handler.Object().Get("command").Text()); ours {
					hooks = append(hooks, trustedHook{
						label: command.Tool().Binary() + " at " + event.Key.Text(),
						place: fmt.Sprintf(":%s:%d:%d", name, g, i),
						hash:  trustHash(name, group.Object().Get("matcher"), handler.Object()),
					})
				}
			}
		}
	}
	return hooks
}

// trustHash returns the hash by which the client remembers trust. It is of the hook as compact JSON, with sorted keys
// and its defaults filled in.
func trustHash(event string, matcher rawjson.Value, handler rawjson.Object) string {
	const longestAtExit = 3 // seconds; the client lowers a longer one
	timeout := handler.Get("timeout").Int()
	if len(handler) != 3 || timeout < 1 || event == "session_end" && timeout > longestAtExit {
		return ""
	}
	command := rawjson.String(handler.Get("command").Text())
	hooks := fmt.Appendf(nil, `[{"async":false,"command":%s,"timeout":%d,"type":"command"}]`, command, timeout)
	identity := rawjson.Object{}.With("event_name", rawjson.String(event)).With("hooks", hooks)
	if matcher.IsString() {
		identity = identity.With("matcher", rawjson.String(matcher.Text()))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity.Value()))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
