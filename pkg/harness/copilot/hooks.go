package copilot

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/internal/imported"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// HookTail ends each line of ours, because the client denies a call on any exit code but 0, such as that of a missing
// or crashed binary.
const HookTail = "; exit 0"

// HookHead is what PowerShell needs before a quoted program.
const HookHead = "& "

// BareLine returns a hook's line without [HookHead] and [HookTail].
func BareLine(line string) string {
	return strings.TrimPrefix(strings.TrimSuffix(line, HookTail), HookHead)
}

// ManagedDir has an organisation's settings and hooks on Linux.
const ManagedDir = "/etc/github-copilot"

// The ranks of the hooks that the client may start, as in [hookline.Hook].
const (
	ownRank = iota
	// sessionRank is for a project that is trusted for one session. No file tells the user's hooks of that, so they act.
	sessionRank
	importedRank
	pluginRank
)

// HooksFile returns our file among a project's hooks, or with no project among the user's. It may be "".
func HooksFile(project string) string {
	if project == "" {
		return paths.Under(Dir(), "hooks", "downshift.json")
	}
	return filepath.Join(project, ".github", "hooks", "downshift.json")
}

// ImportedFiles returns the files of Claude Code's whose hooks the client runs. The user's own are not among them.
func ImportedFiles(project string) []string {
	return []string{paths.Under(project, ".claude", "settings.json"), paths.Under(project, ".claude", "settings.local.json")}
}

// Trusted reports whether the client is known to load a project's hooks.
func Trusted(project string) bool {
	folders := jsonfile.Strings(commented.Read(paths.Under(Dir(), "config.json")).Get("trustedFolders"))
	return os.Getenv("COPILOT_ALLOW_ALL") == "true" || slices.ContainsFunc(folders, func(folder string) bool {
		rel, err := filepath.Rel(folder, project)
		return err == nil && filepath.IsLocal(rel)
	})
}

// SomeHooksOff reports whether the user has turned off single hooks. The client lists them by a hash of its own.
func SomeHooksOff() bool {
	return jsonfile.Strings(commented.Read(paths.Under(Dir(), "settings.json")).Get("disabledHooks")) != nil
}

// Imported implements [wire.Importer]. It lists no hooks, because [Client.Lineup] has the imported ones too.
func (Client) Imported(_ rawjson.Object, registeredFor string) (hookline.Lineup, bool) {
	return hookline.Lineup{}, registeredFor == imported.ClaudeCode
}

// Lineup implements [wire.Duplicator]. The client runs the user's hooks, then the project's, then those that it imports.
func (c Client) Lineup(p rawjson.Object, self hookline.Self) (lineup hookline.Lineup) {
	if self.Protector && SomeHooksOff() {
		return lineup
	}
	isImported := InClaudeFormat(p)
	p = inOwnFormat(p)
	kind, tool := kindOf(p), p.Get("toolName").Text()
	lineup.AfterTool = kind == hook.AfterTool
	event := eventNames[kind]
	if p.Get("error") != nil && lineup.AfterTool {
		event = failureNames
	}
	add := func(path, event, subject string, source hookline.Hook) {
		file := jsonfile.Read(path)
		for _, h := range hookline.List(jsonfile.At(file, "hooks", event)) {
			if matches(h.Matcher, subject) && !file.Get("disableAllHooks").True() {
				source.Line = BareLine(h.Line)
				lineup.Hooks = append(lineup.Hooks, source)
			}
		}
	}
	add(HooksFile(""), event.own, tool, hookline.Hook{Harnesses: []string{c.Name()}})

	project := cmp.Or(os.Getenv("COPILOT_PROJECT_DIR"), p.Get("cwd").Text())
	fromPlugin := isImported && os.Getenv("COPILOT_PLUGIN_ROOT") != ""
	fromProject := !fromPlugin && (isImported || slices.Contains(self.Args, "--harness="+c.Name()))
	projectRank := sessionRank
	if Trusted(project) {
		projectRank = ownRank
	}
	switch {
	case fromPlugin:
		lineup.OwnRank = pluginRank
	case isImported:
		lineup.OwnRank = importedRank
	case fromProject:
		lineup.OwnRank = projectRank
	}
	loaded := fromProject || projectRank == ownRank
	if project == "" || !loaded {
		return lineup
	}
	add(HooksFile(project), event.own, tool, hookline.Hook{Harnesses: []string{c.Name()}, InProject: true, Rank: projectRank})
	fromClaude := hookline.Hook{Harnesses: []string{"", imported.ClaudeCode}, InProject: true, Rank: importedRank}
	for _, path := range ImportedFiles(project) {
		add(path, event.claude, claudeToolName(tool), fromClaude)
	}
	return lineup
}

// matches reports whether a hook runs for a tool. The client wants the pattern to match the whole name.
func matches(matcher, tool string) bool {
	return matcher == "" || matcher == "*" || hookline.MayMatch("^(?:"+matcher+")$", tool)
}
