package doctor

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"slices"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// modLosses says what each tool cannot do without its mod.
var modLosses = map[tools.Tool]string{
	tools.Route: "each move in auto or plan mode costs an extra request, a wrong move is not escalated, " +
		"path floors do not hold, and a Workflow's agents are not routed",
	tools.Compact: "a long failure may be cut, because few commands are wrapped",
	tools.Redact:  "prompts, attached files and failed results are not redacted",
	tools.Cache:   "it sends no ping",
}

// A modScope is a settings directory in which ds-setup writes mods.
type modScope struct {
	dir string
	// project is "" for the user's own directory.
	project string
}

func (c *checker) modScopes() []modScope {
	return []modScope{{dir: claude.Dir()}, {dir: filepath.Join(c.Dir, ".claude"), project: c.Dir}}
}

// fix writes a tool's mod again.
func (s modScope) fix(tool tools.Tool) string {
	fix := "Run: ds-setup"
	if s.project != "" {
		fix += " --scope project"
	}
	if setup.ModOnly(tool) { // without its mod, ds-setup may not know that the tool is wanted
		fix += " --with " + string(tool)
	}
	return fix
}

func (c *checker) mods() {
	for _, tool := range tools.All() {
		needsMod := c.programs[tool] != "" && setup.ModFiles("", tool, "") != nil
		if needsMod && c.mod(tool) {
			c.workingMods = append(c.workingMods, tool)
		}
	}
	if slices.Contains(c.workingMods, tools.Redact) {
		c.restoreMod()
		c.restrictedContext()
	}
}

// restoreLoss says what ds-redact cannot do without its second mod.
const restoreLoss = "a call with a placeholder is refused in auto and plan mode; in other modes your rules see the restored call, " +
	"a Write's real text lands in the transcript, and an Edit cannot have a placeholder in its old text"

// restoreMod checks ds-redact's second mod.
func (c *checker) restoreMod() {
	const name = "ds-redact's restoring mod"
	// An earlier release wrote one mod that both hides and restores.
	script, scope := c.redactScript()
	if bytes.Contains(script, []byte(`on("tool.run"`)) {
		if c.lacksToolRun {
			c.Fail(scope.fix(tools.Redact), "this version refuses ds-redact's mod, so %s", modLosses[tools.Redact])
		}
		return
	}
	if c.lacksToolRun {
		c.Warn("Run: claude update", "%s needs version %s, so %s", name, dotted(oldestWithToolRun), restoreLoss)
		return
	}
	id := setup.RestoreMod + "@skills-dir"
	if on, path := c.setting("enabledPlugins", id); on != nil && !on.True() {
		c.Warn(checkup.RemoveKey(id, path), "%s is disabled: %s", name, restoreLoss)
		return
	}
	if found, _ := c.modFiles(name, tools.Redact, setup.RestoreModFiles); !found {
		c.Warn(scope.fix(tools.Redact), "%s is missing: %s", name, restoreLoss)
	}
}

// redactScript returns the script of ds-redact's first mod, and the scope that has it.
func (c *checker) redactScript() (script []byte, in modScope) {
	for _, scope := range c.modScopes() {
		if script, err := smallfile.Read(setup.ModFiles(scope.dir, tools.Redact, "")[0].Path, jsonfile.Limit); err == nil {
			return script, scope
		}
	}
	return nil, modScope{}
}

// SeesSubagents reports whether ds-route and its mod are set up for a client that is started in dir.
func (Client) SeesSubagents(dir string) bool {
	unreported := &checkup.Exam{Dir: dir, Active: map[tools.Tool]bool{}}
	c := &checker{Exam: unreported, programs: tools.Programs{}}
	c.readLayers()
	c.findOurs()
	return c.programs[tools.Route] != "" && c.mod(tools.Route)
}

func (c *checker) mod(tool tools.Tool) (works bool) {
	severity := checkup.Warning
	if setup.ModOnly(tool) {
		severity = checkup.Failure
	}
	id := tool.Binary() + "@skills-dir"
	if on, path := c.setting("enabledPlugins", id); on != nil && !on.True() {
		c.Add(severity, checkup.RemoveKey(id, path), "%s's mod is disabled: %s", tool.Binary(), modLosses[tool])
		return false
	}
	filesOf := func(dir, program string) []hookfile.File { return setup.ModFiles(dir, tool, program) }
	if found, works := c.modFiles(tool.Binary()+"'s mod", tool, filesOf); found {
		return works
	}
	if tool.Default() && slices.ContainsFunc(c.layers, func(l layer) bool { return l.plugin }) {
		c.Pass("%s's mod comes with the plugin", tool.Binary())
		return true
	}
	var scope modScope
	if tool == tools.Cache {
		scope = c.cacheScope
	}
	c.Add(severity, scope.fix(tool), "%s's mod is missing: %s", tool.Binary(), modLosses[tool])
	return false
}

// modFiles checks a mod's files in the first scope that has them.
func (c *checker) modFiles(name string, tool tools.Tool, filesOf func(dir, program string) []hookfile.File) (found, works bool) {
	for _, scope := range c.modScopes() {
		files := filesOf(scope.dir, "")
		script, err := smallfile.Read(files[0].Path, jsonfile.Limit)
		if smallfile.Missing(err) {
			continue
		}
		broken := !bytes.HasSuffix(bytes.TrimSpace(script), []byte("\n}")) || slices.ContainsFunc(files[1:], func(f hookfile.File) bool {
			text, _ := smallfile.Read(f.Path, jsonfile.Limit)
			_, err := rawjson.Parse(text)
			return err != nil
		})
		// A mod that loads takes the calls from the command hook, so one that cannot start its binary stops both.
		_, noProgram := exec.LookPath(setup.ModProgram(script))
		_, noFallback := exec.LookPath(setup.ModFallback(script))
		gone := noProgram != nil && noFallback != nil
		if gone || broken {
			c.Fail(scope.fix(tool), "%s in %s is damaged, or names a program that is gone", name, scope.dir)
			return true, false
		}
		if !bytes.Equal(setup.WithoutScope(script), filesOf(scope.dir, setup.ModProgram(script))[0].Part) {
			c.Warn(scope.fix(tool), "%s in %s was edited, or comes from another release", name, scope.dir)
		} else {
			c.Pass("%s is in place", name)
		}
		folder := filepath.Base(filepath.Dir(filepath.Dir(files[0].Path)))
		c.ownMods = append(c.ownMods, ownMod{folder: folder, tool: tool, script: files[0].Path})
		return true, true
	}
	return false, false
}
