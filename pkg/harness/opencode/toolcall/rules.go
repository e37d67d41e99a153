package toolcall

import (
	"slices"
	"strings"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// A ruleList is the rules that apply to an agent, as the client has resolved them: a list of
// {"permission", "pattern", "action"}, in which the last match decides.
type ruleList struct{ list rawjson.Value }

// pathCommands are those whose arguments the client holds to its "external_directory" rules. It skips an
// argument that has a variable in it.
var pathCommands = []string{"cd", "chdir", "popd", "pushd", "rm", "cp", "mv", "mkdir", "touch", "chmod", "chown", "cat"}

func (r ruleList) known() bool { return r.list.IsArray() }

func (r ruleList) Allow(command []string) bool {
	return r.known() && r.Object(strings.Join(command, " ")) == nil
}

func (r ruleList) Object(text string) *hook.Objection {
	action, pattern := "ask", "*" // with no rule at all
	for value := range r.list.Elements() {
		rule := value.Object()
		if matchWildcard(rule.Get("permission").Text(), "bash") && matchWildcard(rule.Get("pattern").Text(), text) {
			action, pattern = rule.Get("action").Text(), rule.Get("pattern").Text()
		}
	}
	switch action {
	case "allow":
		return nil
	case "deny":
		return &hook.Objection{Verdict: hook.Deny, Reason: "the deny rule " + pattern}
	}
	return &hook.Objection{Verdict: hook.Ask, Reason: "the ask rule " + pattern}
}

func (r ruleList) Opaque(command []string) string {
	switch {
	case !r.known():
		return "the client did not give its rules"
	case len(command) > 0 && slices.Contains(pathCommands, command[0]):
		return "the client checks the paths that " + command[0] + " is given"
	}
	return ""
}

// matchWildcard is the client's wildcard: "*" is anything, "?" one character, and "go test *" also matches "go test".
func matchWildcard(pattern, text string) bool {
	runes := func(s string) []rune { return []rune(strings.ReplaceAll(s, `\`, "/")) }
	bare, optional := strings.CutSuffix(pattern, " *")
	return matchGlob(runes(pattern), runes(text)) || optional && matchGlob(runes(bare), runes(text))
}

func matchGlob(pattern, text []rune) bool {
	p, t, star, resume := 0, 0, -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star < 0:
			return false
		default: // the last star takes one more character
			resume++
			p, t = star+1, resume
		}
	}
	return strings.Trim(string(pattern[p:]), "*") == ""
}

// Objection returns what the "permission" settings of some files, lowest precedence first, have against a
// command, or nil. It knows nothing of an agent's own rules.
func Objection(permissions []rawjson.Value, command string) *hook.Objection {
	list := rawjson.Value(`[{"permission":"*","pattern":"*","action":"allow"}`)
	// At either level, an action alone stands for {"*": action}.
	members := func(v rawjson.Value) rawjson.Object {
		if v.IsString() {
			return rawjson.Object{}.With("*", v)
		}
		return v.Object()
	}
	for _, permission := range permissions {
		for _, tool := range members(permission) {
			for _, rule := range members(tool.Value) {
				entry := rawjson.Object{}.With("permission", tool.Key).With("pattern", rule.Key).With("action", rule.Value)
				list = append(append(list, ','), entry.Value()...)
			}
		}
	}
	return ruleList{append(list, ']')}.Object(command)
}
