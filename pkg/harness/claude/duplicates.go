package claude

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/tools"
	"downshift/pkg/wire"
)

// PluginVariable is set by the command hooks of our marketplace plugin.
const PluginVariable = "DOWNSHIFT_PLUGIN"

// claimedByMod reports whether a binary's mod will bring the call that its command hook has got. While the command
// hooks run, a mod lists the ids of its calls in a variable such as DOWNSHIFT_CLAIMED_ROUTE.
func claimedByMod(e hook.Event, binary string) bool {
	variable := "DOWNSHIFT_CLAIMED_" + strings.ToUpper(strings.TrimPrefix(binary, "ds-"))
	return !e.Bridged && e.Kind == hook.BeforeTool && slices.Contains(strings.Fields(os.Getenv(variable)), e.Call)
}

// Lineup implements [wire.Duplicator]. The plugin's hooks compare themselves with those in the settings, and so do
// the chains after a tool and a project's hooks, whose lines name the client. A protector never does: with
// --setting-sources the client may not have loaded the file of the hook that it would count on.
func (Client) Lineup(p rawjson.Object, self hookline.Self) (lineup hookline.Lineup) {
	event := p.Get("hook_event_name").Text()
	tool, _ := tools.Of(self.Binary)
	lineup.AfterTool = event == "PostToolUse"
	fromPlugin := os.Getenv(PluginVariable) != ""
	compares := fromPlugin || self.Harness != "" || lineup.AfterTool && tool.InChain()
	if self.Protector || p.Get(wire.ModKey) != nil || !compares {
		return lineup
	}
	if fromPlugin {
		lineup.OwnRank = PluginRank
	}
	layers, _ := ReadSettings(p.Get("cwd").Text())
	for _, layer := range layers {
		for _, h := range hookline.List(jsonfile.At(layer.Object, "hooks", event)) {
			// A hook with a condition may not run, and the reply of one in the background is not used.
			if Matches(h.Matcher, subjectOf(p)) && h.Options.Get("if") == nil && !h.Options.Get("async").True() {
				lineup.Hooks = append(lineup.Hooks, HookOf(h.Line))
			}
		}
	}
	return lineup
}

// subjectOf returns what a hook's matcher is held against in an event.
func subjectOf(p rawjson.Object) string {
	switch p.Get("hook_event_name").Text() {
	case "SubagentStop":
		return p.Get("agent_type").Text()
	case "SessionEnd":
		return p.Get("reason").Text()
	}
	return p.Get("tool_name").Text()
}

// PluginRank puts the plugin's hooks behind those in the settings.
const PluginRank = 1

// HookOf returns a line as the rule for duplicates takes it. One that sets PluginVariable counts as the plugin's.
func HookOf(line string) hookline.Hook {
	h := hookline.Hook{Line: line, Harnesses: []string{"", Client{}.Name()}}
	if strings.Contains(line, PluginVariable+"=") {
		h.Rank = PluginRank
	}
	return h
}

// Matches reports whether a hook with the matcher runs for a subject, such as a tool's name. A matcher of plain names
// is a list of them, and any other is a regular expression. "Task" is the Agent tool's old name.
func Matches(matcher, subject string) bool {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-|, ", r)
	}
	if matcher != "" && !strings.ContainsFunc(matcher, special) {
		names := strings.FieldsFunc(matcher, func(r rune) bool { return strings.ContainsRune("|, ", r) })
		matcher = "^(" + strings.Join(names, "|") + ")$"
	}
	return hookline.MayMatch(matcher, subject) || subject == "Agent" && hookline.MayMatch(matcher, "Task")
}
