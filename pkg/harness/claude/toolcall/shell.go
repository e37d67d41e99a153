package toolcall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/internal/aliases"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
	"downshift/pkg/wire"
)

func readShell(f *wire.Fields, e hook.Event) *hook.Shell {
	input := f.Object(e.Payload, "tool_input")
	command := f.Text(input, "command")
	// When ds-redact's mod runs a call again with its values restored, it ends the line with a random comment. It lists
	// that comment in DOWNSHIFT_REPEATED for as long as the call runs.
	mark := command[strings.LastIndexByte(command, '\n')+1:]
	checkout, _, confined := strings.Cut(filepath.ToSlash(e.Dir), "/.claude/worktrees/")
	if !confined || e.Agent == "" {
		checkout = ""
	}
	mod := e.Payload.Get(wire.ModKey).Object()
	s := &hook.Shell{
		ConfinedFrom: checkout,
		Command:      command,
		Repeated:     strings.HasPrefix(mark, "#") && slices.Contains(strings.Fields(os.Getenv("DOWNSHIFT_REPEATED")), mark),
		Background:   input.Get("run_in_background").True(),
		Substituted:  mod.Get("substituted").True() || substituted(e, command),
	}
	if mod.Get("can_substitute").True() {
		s.Substitute = func(line, program string) (*hook.Substitution, error) { return substitute(e, command, line, program) }
	}
	s.Rules = func() hook.Rules {
		layers, unreadable := claude.SettingsFor(e)
		self, _ := os.Executable()
		return rules{layers, unreadable, s.Substitute != nil, sandboxHides(e, self)}
	}
	return s
}

// ShellEvent returns the event that the client would send before it runs a command line in dir.
func ShellEvent(dir, command string) hook.Event {
	text := rawjson.String
	input := rawjson.Object{}.With("command", text(command))
	payload := rawjson.Object{}.With("hook_event_name", text("PreToolUse")).With("cwd", text(dir)).
		With("tool_name", text("Bash")).With("tool_input", input.Value())
	e, _ := Client{}.Decode(payload) // every field has its right type
	return e
}

// FromMod returns an event of [ShellEvent] as ds-compact's mod would bring it.
func FromMod(e hook.Event) hook.Event {
	e, _ = Client{}.Decode(e.Payload.With(wire.ModKey, rawjson.Value(`{"can_substitute":true}`)))
	return e
}

// canRun reports whether the agent can run a command unasked. Which tools a custom agent has is not known, so it
// counts as having no shell unless it is using one right now.
func canRun(e hook.Event, command string) bool {
	agent := e.Payload.Get("agent_type").Text()
	if e.Shell == nil && agent != "" && !claude.BuiltInInherits(agent) {
		return false
	}
	layers, _ := claude.SettingsFor(e)
	return rules{layers: layers}.Object(command) == nil
}

// rules are the Bash rules in the settings files. Those given on the command line cannot be seen.
type rules struct {
	layers     []claude.Layer
	unreadable string
	// seeOriginal is set when the client will judge the line as the agent wrote it.
	seeOriginal bool
	// hidden is set when a sandboxed command may not find this program.
	hidden bool
}

// Allow reads only the user's own file: the client ignores a project's allow rules until the project is trusted.
func (r rules) Allow(command []string) bool {
	allowed := false
	for _, layer := range r.layers {
		if layer.Get("allowManagedPermissionRulesOnly").True() {
			return false
		}
		allowed = allowed || layer.User && matchingRule(layer.Rules("allow"), strings.Join(command, " ")) != ""
	}
	return allowed
}

func (r rules) Object(text string) *hook.Objection {
	for _, verdict := range []hook.Verdict{hook.Deny, hook.Ask} {
		for _, layer := range r.layers {
			if rule := matchingRule(layer.Rules(string(verdict)), text); rule != "" {
				return &hook.Objection{Verdict: verdict, Reason: "the " + string(verdict) + " rule " + rule}
			}
		}
	}
	return nil
}

func (r rules) Opaque(command []string) string {
	if r.unreadable != "" {
		return r.unreadable + " cannot be read, and may hold a rule"
	}
	if r.hidden {
		return "the sandbox may not be able to read ds-compact"
	}
	for _, layer := range r.layers {
		// The sandbox picks these out by name, so with a prefix they would run inside it.
		for pattern := range layer.Get("sandbox").Object().Get("excludedCommands").Elements() {
			program, _, _ := strings.Cut(strings.TrimSuffix(pattern.Text(), ":*"), " ")
			if !r.seeOriginal && slices.ContainsFunc(command, func(word string) bool { return shell.Match(program, word) }) {
				return "the sandbox settings name the command"
			}
		}
	}
	// The Bash tool runs with the aliases and functions of the user's shell, which it saves at its first call.
	if aliases.Redefine(command, filepath.Join(claude.Dir(), "shell-snapshots")) {
		return aliases.Reason
	}
	return ""
}

// matchingRule returns the first Bash rule in a list that matches a command, or "".
func matchingRule(list rawjson.Value, command string) string {
	for value := range list.Elements() {
		rule := value.Text()
		pattern, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "Bash(")
		if prefix, legacy := strings.CutSuffix(pattern, ":*"); legacy {
			pattern = prefix + " *"
		}
		// "go test *" also matches "go test" alone, but not "go testx".
		if rule == "Bash" || ok && (shell.Match(pattern, command) || shell.Match(strings.TrimSuffix(pattern, " *"), command)) {
			return rule
		}
	}
	return ""
}
