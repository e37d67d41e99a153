package harness

import (
	"os"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/claude"
	claudecalls "downshift/pkg/harness/claude/toolcall"
	"downshift/pkg/harness/claude/transcript"
	"downshift/pkg/harness/codex"
	codexcalls "downshift/pkg/harness/codex/toolcall"
	"downshift/pkg/harness/cursor"
	cursorcalls "downshift/pkg/harness/cursor/toolcall"
	"downshift/pkg/harness/gemini"
	geminicalls "downshift/pkg/harness/gemini/toolcall"
	"downshift/pkg/harness/grok"
	grokcalls "downshift/pkg/harness/grok/toolcall"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/harness/kiro"
	kirocalls "downshift/pkg/harness/kiro/toolcall"
	"downshift/pkg/harness/opencode"
	opencodecalls "downshift/pkg/harness/opencode/toolcall"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
	"downshift/pkg/hook"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
	"downshift/pkg/wire/hosting"
)

// This file keeps released names working. None of our code uses it.

// Deprecated: Use [hosting.Host].
type Host = hosting.Host

// Deprecated: Use [claudecalls.Client].
type ClaudeCode = claudecalls.Client

// Deprecated: Use [codexcalls.Client].
type Codex = codexcalls.Client

// Deprecated: Use [opencodecalls.Client].
type OpenCode = opencodecalls.Client

// Deprecated: Use [geminicalls.Client].
type GeminiCLI = geminicalls.Client

// Deprecated: Use [cursorcalls.Client].
type Cursor = cursorcalls.Client

// Deprecated: Use [kirocalls.Client].
type KiroCrew = kirocalls.Client

// Deprecated: Use [grokcalls.Client].
type Grok = grokcalls.Client

// Deprecated: Use [hookline.Self].
type Registration struct {
	Binary, Harness string
	Protector       bool
}

// Deprecated: Use [wire.Clients.WithoutDuplicates].
func (r Registration) Lend(pick wire.Picker) wire.Picker {
	return Clients().WithoutDuplicates(hookline.Self{Binary: r.Binary, Harness: r.Harness, Protector: r.Protector, Args: os.Args}, pick)
}

// Deprecated: Use [jsonfile.Limit].
const ClaudeSettingsLimit = jsonfile.Limit

// Deprecated: Use [claude.PluginVariable].
const ClaudePluginVariable = claude.PluginVariable

// Deprecated: Use [claude.Plugin].
type ClaudePlugin = claude.Plugin

// Deprecated: Use [replay.Summary].
type ClaudeHistory struct {
	Spent                  map[string][]catalog.Usage
	Files, Damaged, Closed int
}

// Deprecated: Use [claude.Spawn].
type ClaudeSpawn claude.Spawn

// Deprecated: Use [claude.Spawn.Event].
func (s ClaudeSpawn) Event() hook.Event {
	e, _ := claudecalls.Client{}.Decode(claude.Spawn(s).Event().Payload)
	return e
}

// Deprecated: Use [replay.Read] with a [transcript.Source].
func ReadClaudeHistory(dir string, visit func(hook.Event), progress func(done, total int)) (ClaudeHistory, error) {
	h := ClaudeHistory{Spent: map[string][]catalog.Usage{}}
	if _, err := os.Stat(dir); err != nil {
		return h, err
	}
	query := replay.Query{Dir: dir, Prices: &replay.Prices{}, Progress: progress}
	summary, err := replay.Read(transcript.Source{}, query, func(s *history.Session) {
		for _, spawn := range s.Spawns {
			if e, err := (claudecalls.Client{}).Decode(spawn.Payload); err == nil && spawn.Counts {
				visit(e)
			}
		}
		for _, child := range s.Children {
			if used := transcript.Sum(child); used != nil && child.Call != "" {
				h.Spent[child.Call] = used
			}
		}
	})
	h.Files, h.Closed = summary.Transcripts, summary.Skipped.Files
	h.Damaged = summary.Skipped.TornLines + summary.Skipped.HugeLines
	return h, err
}

// Deprecated: Use [claude.Dir].
func ClaudeDir() string { return claude.Dir() }

// Deprecated: Use [claude.Plugins].
func ClaudePlugins() []ClaudePlugin { return claude.Plugins() }

// Deprecated: Use [claude.SettingsFiles].
func ClaudeSettingsFiles(dir string) []string { return claude.SettingsFiles(dir) }

// Deprecated: Use [claude.RuleBarsMoves].
func ClaudeRuleBarsMoves(rule rawjson.Value) bool { return claude.RuleBarsMoves(rule.Text()) }

// Deprecated: Use [claudecalls.ShellEvent].
func ClaudeShell(dir, command string) hook.Event { return claudecalls.ShellEvent(dir, command) }

// Deprecated: Use [wire.Truthy].
func ClaudeTruthy(value string) bool { return wire.Truthy(value) }

// Deprecated: Use [codex.Dir].
func CodexDir() string { return codex.Dir() }

// Deprecated: Use [codex.ChosenModel].
func CodexChosenModel(dir string) string { return codex.ChosenModel(dir) }

// Deprecated: Use [codex.Models].
func CodexModels(dir string) (names []string, unknown string) { return codex.Models(dir) }

// Deprecated: Use [codex.UserSettings].
func CodexSettings() (setting func(keys ...string) string, ok bool) {
	settings, ok := codex.UserSettings()
	return settings.Text, ok
}

// Deprecated: Use [codexcalls.ShellEvent].
func CodexShell(dir, command string) hook.Event { return codexcalls.ShellEvent(dir, command) }

// Deprecated: Use [codexcalls.UnreadableRules].
func CodexUnreadableRules(dir string) string { return codexcalls.UnreadableRules(dir) }

// Deprecated: Use [opencode.Dir].
func OpenCodeDir() string { return opencode.Dir() }

// Deprecated: Use [opencodecalls.Objection].
func OpenCodeObjection(permissions []rawjson.Value, command string) *hook.Objection {
	return opencodecalls.Objection(permissions, command)
}

// Deprecated: Use [gemini.HookTail].
const GeminiHookTail = gemini.HookTail

// Deprecated: Use [gemini.Layer].
type GeminiLayer = gemini.Layer

// Deprecated: Use [gemini.Settings].
type GeminiSettings = gemini.Settings

// Deprecated: Use [gemini.Dir].
func GeminiDir() string { return gemini.Dir() }

// Deprecated: Use [geminicalls.CannotReplace].
func GeminiCannotReplace(project string) string { return geminicalls.CannotReplace(project) }

// Deprecated: The clients' packages read their own settings.
func ReadGeminiJSON(path string) rawjson.Object { return commented.Read(path) }

// Deprecated: Use [gemini.ReadSettings].
func ReadGeminiSettings(project string) GeminiSettings { return gemini.ReadSettings(project) }

// Deprecated: Use [cursor.HooksFile].
func CursorHooksFile(project string) string { return cursor.HooksFile(project) }

// Deprecated: Use [kiro.SpawnTool].
const KiroSpawnTool = kiro.SpawnTool

// Deprecated: Use [kiro.Settings].
type KiroSettings = kiro.Settings

// Deprecated: Use [kiro.Dir].
func KiroCrewDir() string { return kiro.Dir() }

// Deprecated: Use [kiro.ReadSettings].
func ReadKiroSettings() KiroSettings { return kiro.ReadSettings() }

// Deprecated: Use [grok.RoleMark].
const GrokRoleMark = grok.RoleMark

// Deprecated: Use [grok.Explore].
type GrokExplore = grok.Explore

// Deprecated: Use [grok.Settings].
type GrokSettings = grok.Settings

// Deprecated: Use [grok.Dir].
func GrokDir() string { return grok.Dir() }

// Deprecated: Use [grok.HooksFile].
func GrokHooksFile(project string) string { return grok.HooksFile(project) }

// Deprecated: Use [grok.Targets].
func GrokTargets() []hook.Target { return grok.Targets() }

// Deprecated: Use [grok.Written].
func GrokWritten(description string) []string { return grok.Written(description) }

// Deprecated: Use [grok.ReadExplore].
func ReadGrokExplore() GrokExplore { return grok.ReadExplore() }

// Deprecated: Use [grok.ReadSettings].
func ReadGrokSettings(project string) GrokSettings { return grok.ReadSettings(project) }
