// Package doctor has ds-doctor's checks for Claude Code. They go beyond checkup.Exam.CheckClient, because this client
// joins the hooks of several files and plugins, and has our mods.
package doctor

import (
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonc"
	"downshift/pkg/jsonfile"
	"downshift/pkg/program"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// oldestWithMods is the first version of Claude Code, by its documentation, that loads mods.
var oldestWithMods = [3]int{2, 1, 287}

// oldestWithReplacing is the first version, by its changelog, in which a hook can replace a tool's result.
var oldestWithReplacing = [3]int{2, 1, 121}

// oldestWithToolRun is the first version that has the tool.run event, without which it refuses [setup.RestoreMod].
var oldestWithToolRun = [3]int{2, 1, 326}

// A layer is one of the client's settings files, or a plugin's hooks.
type layer struct {
	path     string
	settings rawjson.Object
	hooks    []hookfile.Entry
	// setup is the command that puts our part of the file right, or "" for a file that ds-setup does not write.
	setup string
	// cloned is set for a file that may have arrived with a repository.
	cloned bool
	// plugin is set for the hooks of our marketplace plugin, which stand back for those in the settings.
	plugin bool
}

// A checker examines the client.
type checker struct {
	*checkup.Exam
	// layers has the lowest precedence first.
	layers []layer
	ours   []registration
	// programs is how each registered tool is started.
	programs tools.Programs
	// cacheScope is where ds-cache is set up, if programs has it.
	cacheScope modScope
	// workingMods are the tools whose mods were found to work.
	workingMods []tools.Tool
	// ownMods are those of the working mods that ds-setup wrote.
	ownMods []ownMod
	// lockedDown is set when a setting keeps our hooks or mods from running.
	lockedDown bool
	// lacksMods is set for a client that is older than oldestWithMods.
	lacksMods bool
	// lacksToolRun is set for a client that loads mods, but is older than oldestWithToolRun.
	lacksToolRun bool
}

// Client is this client's entry in ds-doctor's table.
type Client struct{}

// Check adds the client's findings. It has none when no tool of ours is registered.
func (Client) Check(x *checkup.Exam) {
	x.Topic = "Claude Code"
	c := &checker{Exam: x, programs: tools.Programs{}}
	c.readLayers()
	c.findOurs()
	c.findCache()
	if len(c.programs) == 0 {
		return
	}
	c.version()
	c.registrations()
	c.lines()
	c.samples()
	c.cache()
	c.mods()
	c.sessionMod()
	c.otherRewriters()
	c.overrides()
	c.proofs()
}

func (c *checker) readLayers() {
	user := filepath.Join(claude.Dir(), "settings.json")
	for _, path := range claude.SettingsFiles(c.Dir) {
		l := layer{path: path}
		switch inProject := filepath.Base(filepath.Dir(path)) == ".claude"; {
		case slices.ContainsFunc(c.layers, func(o layer) bool { return program.SameFile(o.path, path) }):
			continue
		case path == user:
			l.setup = "ds-setup"
		case inProject && filepath.Base(path) == "settings.json":
			l.setup, l.cloned = "ds-setup --scope project", true
		default:
			l.cloned = inProject
		}
		c.read(l)
	}
	for _, plugin := range claude.Plugins() {
		if on, _ := c.setting("enabledPlugins", plugin.ID); on.True() {
			c.read(layer{path: filepath.Join(plugin.Root, "hooks", "hooks.json"), plugin: plugin.ID == setup.Plugin})
		}
	}
}

func (c *checker) read(l layer) {
	text, err := smallfile.Read(l.path, jsonfile.Limit)
	if smallfile.Missing(err) {
		return
	}
	var doc *jsonc.Document
	if err == nil {
		doc, err = jsonc.Open(l.path, text)
	}
	switch {
	case err != nil:
		c.Fail(checkup.Mend(l.path, err), "%v; the client ignores the whole file", err)
		return
	case !doc.Root.IsStandard():
		c.Fail("Remove the comments and trailing commas from "+l.path,
			"%s is not strict JSON, so the client ignores it, hooks and rules included", l.path)
	}
	value, _ := rawjson.Parse(text)
	l.settings, l.hooks = value.Object(), setup.Settings{}.Entries(text)
	c.layers = append(c.layers, l)
}

// setting returns a key's value from the layer that wins, and that layer's path.
func (c *checker) setting(keys ...string) (value rawjson.Value, path string) {
	for _, l := range slices.Backward(c.layers) {
		if value := jsonfile.At(l.settings, keys...); !value.Absent() {
			return value, l.path
		}
	}
	return nil, ""
}

func (c *checker) version() {
	path, err := exec.LookPath("claude")
	if err != nil {
		c.Warn("Put claude on PATH", "the client's version cannot be checked")
		return
	}
	out, err := c.Run("", path, "--version")
	var v [3]int
	if _, scanErr := fmt.Sscanf(out, "%d.%d.%d", &v[0], &v[1], &v[2]); scanErr != nil {
		c.Warn("", "the client does not give its version (%v)", errors.Join(err, scanErr))
	} else if slices.Compare(v[:], oldestWithMods[:]) < 0 {
		c.lacksMods = true
		c.Fail("Run: claude update", "version %s is too old: mods need %s%s", dotted(v), dotted(oldestWithMods), c.oldClientLosses(v))
	} else {
		c.Pass("version %s", dotted(v))
		c.lacksToolRun = slices.Compare(v[:], oldestWithToolRun[:]) < 0
	}
}

// oldClientLosses says, in a sentence for each tool that is set up, what a client without mods cannot do.
func (c *checker) oldClientLosses(version [3]int) (text string) {
	losses := maps.Clone(modLosses)
	losses[tools.Route] = "no subagent that inherits its model is moved, because the client does not name that model"
	if slices.Compare(version[:], oldestWithReplacing[:]) < 0 {
		losses[tools.Compact] = "only a command that your allow rules let it wrap is shortened"
		losses[tools.Redact] = "no result or attached file is redacted"
		losses[tools.Stash] = "no result is stored"
	}
	for _, tool := range tools.All() {
		if c.programs[tool] != "" && losses[tool] != "" {
			text += fmt.Sprintf(". %s: %s", tool.Binary(), losses[tool])
		}
	}
	return text
}

func dotted(v [3]int) string { return fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]) }
