package claude

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/agentfile"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// findAgent looks where the client does, in its order of precedence.
func findAgent(name, dir string) (agentfile.Agent, bool) {
	if plugin, rest, ok := strings.Cut(name, ":"); ok {
		// A plugin's agent is called plugin:name, or plugin:folder:name.
		return agentfile.Find(pluginAgents(plugin, dir), rest[strings.LastIndexByte(rest, ':')+1:])
	}
	dirs := []string{filepath.Join(ManagedDir(), ".claude", "agents")}
	// The client loads a project's agents once, from where it started; the call's directory may have moved since.
	dirs = append(dirs, projectAgents(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), dir))...)
	if user := Dir(); user != "" {
		dirs = append(dirs, filepath.Join(user, "agents"))
	}
	return agentfile.Find(dirs, name)
}

// projectAgents lists the agents folders from start upwards. The client stops at the top of a git checkout, and below
// the home. It takes the main checkout's folder only for a worktree that has none.
func projectAgents(start string) (dirs []string) {
	home := paths.UnderHome()
	for d := start; filepath.IsAbs(d) && d != home && d != filepath.Dir(d); d = filepath.Dir(d) {
		own := filepath.Join(d, ".claude", "agents")
		dirs = append(dirs, own)
		if !exists(filepath.Join(d, ".git")) {
			continue
		}
		if main := mainCheckout(d); main != "" && !exists(own) {
			dirs = append(dirs, filepath.Join(main, ".claude", "agents"))
		}
		break
	}
	return dirs
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// mainCheckout returns the checkout of which dir is a git worktree, or "". A worktree's .git is a file that names
// MAIN/.git/worktrees/NAME.
func mainCheckout(dir string) string {
	text, _ := smallfile.Read(filepath.Join(dir, ".git"), 4<<10)
	gitDir, isLink := strings.CutPrefix(strings.TrimSpace(string(text)), "gitdir: ")
	main, _, isWorktree := strings.Cut(filepath.ToSlash(paths.InDir(dir, gitDir)), "/.git/worktrees/")
	if !isLink || !isWorktree {
		return ""
	}
	return filepath.FromSlash(main)
}

// Plugin is a plugin that was installed from a marketplace.
type Plugin struct {
	ID   string // NAME@MARKETPLACE
	Root string
}

// Plugins lists the installed plugins, enabled or not.
func Plugins() []Plugin {
	var plugins []Plugin
	installed := jsonfile.Read(filepath.Join(Dir(), "plugins", "installed_plugins.json"))
	for _, m := range installed.Get("plugins").Object() {
		for install := range m.Value.Elements() {
			plugins = append(plugins, Plugin{m.Key.Text(), install.Object().Get("installPath").Text()})
		}
	}
	return plugins
}

// pluginAgents lists where an installed plugin, or one in a skills folder, keeps its agents.
func pluginAgents(plugin, dir string) []string {
	user := Dir()
	if user == "" || !filepath.IsLocal(plugin) {
		return nil
	}
	roots := []string{filepath.Join(dir, ".claude", "skills", plugin), filepath.Join(user, "skills", plugin)}
	for _, p := range Plugins() {
		if strings.HasPrefix(p.ID, plugin+"@") {
			roots = append(roots, p.Root)
		}
	}
	var places []string
	for _, root := range slices.DeleteFunc(roots, func(r string) bool { return !filepath.IsAbs(r) }) {
		listed := jsonfile.Read(filepath.Join(root, ".claude-plugin", "plugin.json")).Get("agents")
		for _, path := range append(slices.Collect(listed.Elements()), listed, rawjson.String("agents")) {
			if filepath.IsLocal(path.Text()) {
				places = append(places, filepath.Join(root, path.Text()))
			}
		}
	}
	return places
}
