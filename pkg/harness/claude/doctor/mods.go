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
}

// HasRouteMod reports whether ds-route and its mod are set up for a client that is started in dir.
func HasRouteMod(dir string) bool {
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
	for _, scope := range c.modScopes() {
		files := setup.ModFiles(scope.dir, tool, "")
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
		if _, err := exec.LookPath(setup.ModProgram(script)); err != nil || broken {
			c.Fail(scope.fix(tool), "%s's mod in %s is damaged, or names a program that is gone", tool.Binary(), scope.dir)
			return false
		}
		if !bytes.Equal(script, setup.ModFiles(scope.dir, tool, setup.ModProgram(script))[0].Part) {
			c.Warn(scope.fix(tool), "%s's mod in %s was edited, or comes from another release", tool.Binary(), scope.dir)
		} else {
			c.Pass("%s's mod is in place", tool.Binary())
		}
		return true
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
