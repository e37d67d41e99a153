package doctor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// organisationsMod is the built-in mod that keeps an organisation's settings out of the reach of a user's mods.
const organisationsMod = "cc-plugin-sec-default@builtin"

func (l layer) managed() bool { return strings.HasPrefix(l.path, claude.ManagedDir()) }

// policy is [checker.setting] for a key that the client reads only in managed settings.
func (c *checker) policy(keys ...string) (value rawjson.Value, path string) {
	for _, l := range slices.Backward(c.layers) {
		if value := jsonfile.At(l.settings, keys...); l.managed() && !value.Absent() {
			return value, l.path
		}
	}
	return nil, ""
}

// policyLimitsModels reports whether managed settings say which models may run.
func (c *checker) policyLimitsModels() bool {
	denied, _ := c.policy("deniedModels")
	available, _ := c.policy("availableModels")
	return denied.IsArray() || available.IsArray()
}

// byAdministrator marks a fix in a managed file, which most users may not edit.
func byAdministrator(fix, path string) string {
	if (layer{path: path}).managed() {
		return "Ask your administrator: " + fix
	}
	return fix
}

// lockDowns finds the settings that keep our hooks or mods from running at all.
func (c *checker) lockDowns() {
	before := len(c.Findings)
	remove := func(key, path, effect string) {
		c.Fail(byAdministrator(checkup.RemoveKey(key, path), path), "%s sets %s, so %s", path, key, effect)
	}
	if on, path := c.setting("disableAllHooks"); on.True() {
		remove("disableAllHooks", path, "our hooks do not run")
	}
	if on, path := c.policy("allowManagedHooksOnly"); on.True() {
		remove("allowManagedHooksOnly", path, "our hooks do not run")
	}
	const strict = "strictPluginOnlyCustomization"
	locked, path := c.policy(strict)
	hasOwnHooks := slices.ContainsFunc(c.ours, func(r registration) bool { return !r.layer.plugin && !r.layer.managed() })
	if hasOwnHooks && (locked.True() || slices.Contains(jsonfile.Strings(locked), "hooks")) {
		remove(strict, path, "the hooks that ds-setup wrote do not run")
	}
	if len(c.workingMods) > 0 {
		if on, path := c.policy("pluginConfigs", organisationsMod, "options", "allowManagedModsOnly"); on.True() {
			remove("allowManagedModsOnly", path, c.withoutMods())
		}
	}
	if len(c.ownMods) > 0 {
		if slices.Contains(jsonfile.Strings(locked), "skills") {
			remove(strict, path, c.withoutMods())
		}
		c.marketplaces()
	}
	c.lockedDown = len(c.Findings) > before
}

// marketplaces checks the lists of sources. To the client, the folder in which ds-setup writes mods is one.
func (c *checker) marketplaces() {
	const entry = `{"source": "skills-dir"}`
	if list, path := c.policy("strictKnownMarketplaces"); list.IsArray() && !c.listsSkillsDir("strictKnownMarketplaces") {
		c.Fail(byAdministrator(fmt.Sprintf(`Add %s to "strictKnownMarketplaces" in %s`, entry, path), path),
			"%s leaves skills-dir out of strictKnownMarketplaces, so %s", path, c.withoutMods())
	}
	if c.listsSkillsDir("blockedMarketplaces") {
		_, path := c.policy("blockedMarketplaces")
		c.Fail(byAdministrator(checkup.RemoveKey("skills-dir", path), path),
			"%s has skills-dir in blockedMarketplaces, so %s", path, c.withoutMods())
	}
}

func (c *checker) listsSkillsDir(key string) bool {
	for _, l := range c.layers {
		for entry := range l.settings.Get(key).Elements() {
			if l.managed() && entry.Object().Get("source").Text() == "skills-dir" {
				return true
			}
		}
	}
	return false
}

// withoutMods says what the tools that are set up lose when the client loads none of our mods.
func (c *checker) withoutMods() string {
	text := "our mods do not load"
	for _, tool := range c.workingMods {
		text += fmt.Sprintf(". %s: %s", tool.Binary(), modLosses[tool])
	}
	return text
}

// restrictedBy returns why the client takes events past a user's mods, or "" if nothing shows that it does.
func (c *checker) restrictedBy() string {
	if i := slices.IndexFunc(c.layers, layer.managed); i >= 0 {
		return c.layers[i].path
	}
	servers := filepath.Join(claude.ManagedDir(), "managed-mcp.json")
	if _, err := os.Stat(servers); err == nil {
		return servers
	}
	// No file shows a log-in or a policy from the server, but the mod has seen which events it gets.
	if c.readProof(tools.Redact.Binary()).Restricted {
		return "a Team or Enterprise log-in or a policy that was in force in your latest session"
	}
	return ""
}

// restrictedContext names what ds-redact cannot hide under an organisation.
func (c *checker) restrictedContext() {
	cause := c.restrictedBy()
	if cause == "" {
		return
	}
	c.Warn("Keep secrets out of those. A file that you attach with @ is checked first, and left out if it has one",
		"because of %s, the client lets no mod of yours change attached context, so ds-redact cannot hide a secret in CLAUDE.md, "+
			"rules, skills, a hook's notes, an editor's selection, the instructions of /compact, "+
			"or a file that the client attaches again after a change or a compaction", cause)
	for _, path := range c.instructionFiles() {
		if c.holdsSecret(path) {
			c.Fail("Take the secret out of "+path, "%s holds a secret, which is sent to the API as it is", path)
		}
	}
}

// instructionFiles lists the places of the CLAUDE.md files that the client reads at its start.
func (c *checker) instructionFiles() []string {
	files := []string{filepath.Join(claude.Dir(), "CLAUDE.md")}
	for dir := c.Dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range []string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"} {
			files = append(files, filepath.Join(dir, name))
		}
	}
	return files
}

// holdsSecret asks ds-redact about a file. It gets a copy of the user's settings, which may allow a value.
func (c *checker) holdsSecret(path string) bool {
	text, err := smallfile.Read(path, jsonfile.Limit)
	if err != nil || c.Located[tools.Redact] == "" {
		return false
	}
	stateDir, err := os.MkdirTemp(c.Scratch, "state")
	if err != nil {
		return false
	}
	if settings, err := config.Load(); err == nil && settings.Path != "" {
		_ = os.WriteFile(filepath.Join(stateDir, "config.json"), settings.Text(), 0o600) // without it the defaults apply
	}
	// A ds-redact that fails is reported with the samples.
	shown, _ := c.RunWith([]string{"DOWNSHIFT_STATE_DIR=" + stateDir}, string(text), c.Located[tools.Redact], "filter")
	const mark = "[REDACTED-SECRET-"
	return strings.Count(shown, mark) > strings.Count(string(text), mark)
}
