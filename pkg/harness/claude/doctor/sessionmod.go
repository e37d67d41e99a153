package doctor

import (
	"bytes"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

const sessionModLoss = "there is no /downshift command, and no line for a result that was shortened or stashed"

// sessionMod checks the mod that serves /downshift. No tool needs it for its work, so a fault is only a warning.
func (c *checker) sessionMod() {
	if len(c.programs) == 0 || slices.ContainsFunc(c.layers, func(l layer) bool { return l.plugin }) {
		return
	}
	id := setup.SessionMod + "@skills-dir"
	if on, path := c.setting("enabledPlugins", id); on != nil && !on.True() {
		c.Warn(checkup.RemoveKey(id, path), "the mod %s is disabled: %s", setup.SessionMod, sessionModLoss)
		return
	}
	for _, scope := range c.modScopes() {
		script, err := smallfile.Read(setup.SessionModFiles(scope.dir, "")[0].Path, jsonfile.Limit)
		if smallfile.Missing(err) {
			continue
		}
		if slices.ContainsFunc(setup.SessionModFiles(scope.dir, setup.ModProgram(script)), differsOnDisk) {
			c.Warn(scope.fix(tools.Route), "the mod %s in %s was edited, or comes from another release", setup.SessionMod, scope.dir)
		} else {
			c.Pass("the mod for /downshift is in place")
		}
		return
	}
	c.Warn(c.scopeInUse().fix(tools.Route), "the mod %s is missing: %s", setup.SessionMod, sessionModLoss)
}

func differsOnDisk(f hookfile.File) bool {
	text, err := smallfile.Read(f.Path, jsonfile.Limit)
	return err != nil || !bytes.Equal(text, f.Part)
}

// scopeInUse returns the first scope whose settings have a hook of ours, or else the user's.
func (c *checker) scopeInUse() modScope {
	for _, scope := range c.modScopes() {
		text, _ := smallfile.Read(filepath.Join(scope.dir, "settings.json"), jsonfile.Limit)
		if len(setup.Settings{}.Programs(text)) > 0 {
			return scope
		}
	}
	return modScope{}
}
