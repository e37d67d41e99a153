package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// The client joins the hooks of all its files and runs them at once, each on the original event. It runs a line once
// however often it is listed, and of several replacements keeps the last.

// HookTail ends each line of ours, because the client blocks a call on any exit code above 1, such as the
// shell's for a missing binary. Unlike "|| true" it also works in PowerShell, which runs the hooks on Windows.
const HookTail = "; exit 0"

// HookHead is what PowerShell needs before a quoted program.
const HookHead = "& "

// A listedHook is a hook with the file that it is in.
type listedHook struct {
	hookline.Listed
	path string
}

// hooks returns the hooks of an event that are not disabled.
func (s Settings) hooks(event string) (hooks []listedHook) {
	var disabled []string
	for _, l := range s {
		disabled = append(disabled, jsonfile.Strings(l.Get("hooksConfig", "disabled"))...)
	}
	for _, l := range s {
		for _, h := range hookline.List(l.Get("hooks", event)) {
			h.Matcher = strings.TrimSpace(h.Matcher)
			if !slices.Contains(disabled, cmp.Or(h.Options.Get("name").Text(), h.Line)) {
				hooks = append(hooks, listedHook{h, l.Path})
			}
		}
	}
	return hooks
}

// WithExtensions adds the hooks of every extension, enabled or not.
func (s Settings) WithExtensions() Settings {
	s = slices.Clip(s)
	for _, path := range ExtensionPaths(filepath.Join("hooks", "hooks.json")) {
		s = append(s, Layer{path, commented.Read(path)})
	}
	return s
}

// OthersSee reports whether someone else's hook gets an event for one of the tools, or with none any such event.
func (s Settings) OthersSee(event string, tools ...string) bool {
	return slices.ContainsFunc(s.hooks(event), func(h listedHook) bool {
		_, ours := hookline.Parse(h.Line)
		matches := func(tool string) bool { return hookline.MayMatch(h.Matcher, tool) }
		return !ours && (tools == nil || slices.ContainsFunc(tools, matches))
	})
}

// Lineup implements [wire.Duplicator].
func (Client) Lineup(p rawjson.Object, _ hookline.Self) hookline.Lineup {
	// A matcher is held against the tool's name, or against why the session starts or ends.
	subject := cmp.Or(p.Get("tool_name").Text(), p.Get("source").Text(), p.Get("reason").Text())
	return LineupFor(p.Get("cwd").Text(), p.Get("hook_event_name").Text(), subject)
}

// LineupFor returns the hooks that a client in a project starts for an event whose matchers see the subject.
func LineupFor(project, event, subject string) hookline.Lineup {
	lineup := hookline.Lineup{AfterTool: event == "AfterTool"}
	projectFile := filepath.Join(project, ".gemini", "settings.json")
	inHome := projectFile == filepath.Join(Dir(), "settings.json")
	for _, h := range ReadSettings(project).hooks(event) {
		if hookline.MayMatch(h.Matcher, subject) {
			lineup.Hooks = append(lineup.Hooks, hookline.Hook{
				Line:      strings.TrimPrefix(strings.TrimSuffix(h.Line, HookTail), HookHead),
				Harnesses: []string{Client{}.Name(), ""},
				InProject: h.path == projectFile && !inHome,
			})
		}
	}
	return lineup
}
