package oldhome

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// A Hook is one command in a client's settings.
type Hook struct {
	Client, Event, Matcher, Command string
	Timeout                         int
	// Group and Position are the hook's place among those of its event. Codex's trust names them.
	Group, Position int
}

// settingsFiles has the file in which each client keeps the user's hooks.
var settingsFiles = map[string]string{
	"claude-code": ".claude/settings.json",
	"codex":       ".codex/hooks.json",
	"gemini-cli":  ".gemini/settings.json",
	"cursor":      ".cursor/hooks.json",
	"kirocrew":    ".kiro/crew/config.json",
	"grok":        ".grok/hooks/downshift.json",
}

// pluginHooks are the commands that OpenCode's plugin starts. That client's settings have none.
var pluginHooks = []Hook{
	{Client: "opencode", Event: "chat.message", Command: "ds-route hook --harness opencode"},
	{Client: "opencode", Event: "chat.message", Command: "ds-redact hook --harness opencode"},
	{Client: "opencode", Event: "tool.execute.before", Command: "ds-guard hook --harness opencode"},
	{Client: "opencode", Event: "tool.execute.after", Command: "ds-redact hook --harness opencode --then ds-compact --then ds-stash"},
}

// An entry is a hook, or in most clients a group of hooks with one matcher.
type entry struct {
	Matcher, Command string
	Timeout          int
	Hooks            []entry
}

// Hooks returns our hooks in the home. It reads the files by itself, so that a fault in ds-setup's reader cannot hide one.
func (h Home) Hooks() ([]Hook, error) {
	hooks := slices.Clone(pluginHooks)
	for _, client := range slices.Sorted(maps.Keys(settingsFiles)) {
		text, err := os.ReadFile(h.Path(settingsFiles[client]))
		if err != nil {
			return nil, err
		}
		var settings struct {
			Hooks map[string][]entry
			Agent struct {
				Hooks map[string][]entry `json:"kiro_hooks"`
			}
		}
		if err := json.Unmarshal(text, &settings); err != nil {
			return nil, fmt.Errorf("%s: %w", settingsFiles[client], err)
		}
		hooks = slices.Concat(hooks, ourHooks(client, settings.Hooks), ourHooks(client, settings.Agent.Hooks))
	}
	return hooks, nil
}

func ourHooks(client string, events map[string][]entry) []Hook {
	var hooks []Hook
	for _, event := range slices.Sorted(maps.Keys(events)) {
		for g, group := range events[event] {
			members := group.Hooks
			if members == nil {
				members = []entry{group}
			}
			for p, member := range members {
				if strings.Contains(member.Command, "ds-") {
					hooks = append(hooks, Hook{client, event, group.Matcher, member.Command, member.Timeout, g, p})
				}
			}
		}
	}
	return hooks
}
