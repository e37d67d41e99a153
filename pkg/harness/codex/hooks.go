package codex

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"downshift/pkg/harness/internal/tomlfile"
	"downshift/pkg/hookline"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
)

// Hook is a command hook as the client knows it.
type Hook struct {
	Matcher, Line string
	// Hash is what the user's trust must name, or "" for a hook with options that we cannot account for.
	Hash string
	// The client keeps the user's trust under the file's path, followed by the hook's place in it.
	file, place string
}

// HooksOf returns the hooks in the groups that a file has for an event.
func HooksOf(file, event string, groups rawjson.Value) (hooks []Hook) {
	name := snakeCase(event)
	for g, group := range slices.Collect(groups.Elements()) {
		matcher := group.Object().Get("matcher")
		for i, handler := range slices.Collect(group.Object().Get("hooks").Elements()) {
			hooks = append(hooks, Hook{
				Matcher: matcher.Text(), Line: handler.Object().Get("command").Text(), Hash: trustHash(name, matcher, handler.Object()),
				file: file, place: fmt.Sprintf(":%s:%d:%d", name, g, i),
			})
		}
	}
	return hooks
}

// State returns what a settings file remembers of the hook under a key, such as "enabled".
func (h Hook) State(settings tomlfile.Table, key string) string {
	if value := settings.Text("hooks", "state", h.file+h.place, key); value != "" {
		return value
	}
	folder, _ := filepath.EvalSymlinks(filepath.Dir(h.file))
	return settings.Text("hooks", "state", filepath.Join(folder, filepath.Base(h.file))+h.place, key)
}

// surelyRuns reports whether the user has trusted the hook as it is, and no settings that may apply turn it off.
func (h Hook) surelyRuns(settings Settings) (trusted bool) {
	for _, l := range settings.Layers {
		hash := h.State(l.Table, "trusted_hash")
		if hash != "" && hash != h.Hash || h.State(l.Table, "enabled") == "false" {
			return false
		}
		trusted = trusted || hash != "" && l.certain
	}
	return trusted
}

// surelyMatches is false for a matcher of plain names, which the client does not read as a pattern.
func (h Hook) surelyMatches(subject string) bool {
	isPattern := h.Matcher == "" || strings.ContainsAny(h.Matcher, "^$*")
	return isPattern && hookline.MayMatch(h.Matcher, subject)
}

// ProjectFlag starts the flag by which a project's line names the client. The user's line has a space for the "=".
const ProjectFlag = "--harness="

// Lineup implements [wire.Duplicator]. The client runs the user's hooks and a project's, even if their lines are equal.
// A project's hook gives way to one of the user's that is sure to run. The user's never gives way, because the client
// may not have loaded the project's.
func (Client) Lineup(p rawjson.Object, self hookline.Self) hookline.Lineup {
	if !strings.Contains(strings.Join(self.Args, " "), ProjectFlag) {
		return hookline.Lineup{}
	}
	subject := cmp.Or(p.Get("tool_name").Text(), p.Get("source").Text(), p.Get("reason").Text(), p.Get("agent_type").Text())
	return usersLineup(p.Get("hook_event_name").Text(), subject)
}

// usersLineup returns the user's hooks on which a project's can count, for an event whose matchers see the subject.
func usersLineup(event, subject string) hookline.Lineup {
	lineup := hookline.Lineup{OwnRank: 1}
	file, _ := filepath.Abs(filepath.Join(Dir(), "hooks.json"))
	doc := jsonfile.Read(file)
	if doc == nil || len(doc.Without("hooks").Without("description")) > 0 { // the client ignores a file with any other key
		return lineup
	}
	settings := ReadSettings()
	for _, h := range HooksOf(file, event, jsonfile.At(doc, "hooks", event)) {
		mayBeRunningHook := strings.Contains(h.Line, ProjectFlag)
		if !mayBeRunningHook && h.surelyMatches(subject) && h.surelyRuns(settings) {
			lineup.Hooks = append(lineup.Hooks, hookline.Hook{Line: h.Line, Harnesses: []string{Client{}.Name(), ""}})
		}
	}
	return lineup
}

// trustHash returns the hash by which the client remembers trust. It is of the hook as compact JSON, with sorted keys
// and its defaults filled in.
func trustHash(event string, matcher rawjson.Value, handler rawjson.Object) string {
	const longestAtExit = 3 // seconds; the client lowers a longer one
	timeout := handler.Get("timeout").Int()
	if len(handler) != 3 || timeout < 1 || event == "session_end" && timeout > longestAtExit {
		return ""
	}
	command := rawjson.String(handler.Get("command").Text())
	hooks := fmt.Appendf(nil, `[{"async":false,"command":%s,"timeout":%d,"type":"command"}]`, command, timeout)
	identity := rawjson.Object{}.With("event_name", rawjson.String(event)).With("hooks", hooks)
	if matcher.IsString() {
		identity = identity.With("matcher", rawjson.String(matcher.Text()))
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(identity.Value()))
}

func snakeCase(name string) string {
	var snake strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			snake.WriteByte('_')
		}
		snake.WriteRune(unicode.ToLower(r))
	}
	return snake.String()
}
