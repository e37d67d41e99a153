package toolcall

import (
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"downshift/pkg/harness/codex"
	"downshift/pkg/harness/codex/transcript"
	"downshift/pkg/harness/internal/aliases"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func readShell(e hook.Event, command string) *hook.Shell {
	return &hook.Shell{
		Command: command,
		OwnPath: true, // a command runs in a login shell, and a hook does not
		Rules: func() hook.Rules {
			turn := transcript.Last(e.Payload.Get("transcript_path").Text(), "turn_context")
			return shellRules{readPolicy(e.Dir, e.Project, turn.Get("cwd").Text()), whyUnwrappable(turn)}
		},
	}
}

// ShellEvent returns the event that the client would send before it runs a command line in dir, in an ordinary session.
func ShellEvent(dir, command string) hook.Event {
	shell := &hook.Shell{Command: command, OwnPath: true}
	shell.Rules = func() hook.Rules { return shellRules{policy: readPolicy(dir)} }
	return hook.Event{Kind: hook.BeforeTool, Can: Client{}.Capabilities(), Dir: dir, Project: dir, Shell: shell}.Complete()
}

// whyUnwrappable says why no command of a turn can take a prefix, or is "".
func whyUnwrappable(turn rawjson.Object) string {
	reviewer := turn.Get("approvals_reviewer").Text()
	switch {
	case turn == nil:
		return "the session has no transcript that would show its approval policy"
	case turn.Get("approval_policy").Text() == "untrusted":
		return "you approve each command, and should see it as the agent wrote it"
	case reviewer != "" && reviewer != "user":
		return "a model reviews commands, and may judge a prefix differently"
	case !readsEverywhere(turn.Get("permission_profile").Object().Get("file_system").Object()):
		return "the sandbox may hide the wrapper"
	}
	return ""
}

// readsEverywhere reports whether a sandbox lets a command read this program.
func readsEverywhere(files rawjson.Object) bool {
	self, _ := os.Executable()
	readable := files.Get("type").Text() != "restricted"
	for value := range files.Get("entries").Elements() {
		entry := value.Object()
		place, access := entry.Get("path").Object(), entry.Get("access").Text()
		if access == "read" || access == "write" {
			readable = readable || place.Get("value").Object().Get("kind").Text() == "root"
		} else if hidden := place.Get("path").Text(); hidden == "" || paths.Within(hidden, self) == self {
			return false
		}
	}
	return readable
}

// shellRules implements [hook.LenientRules]: a command that no rule matches runs unasked in the sandbox.
// The client holds its rules against the rewritten line only. Even an allow rule matters, because it takes a command out
// of the sandbox, and would no longer match behind a prefix.
type shellRules struct {
	policy
	unwrappable string
}

func (r shellRules) Allow(command []string) bool {
	return slices.ContainsFunc(r.rules, func(rule prefixRule) bool { return rule.decision == "allow" && rule.matches(command) })
}

func (r shellRules) Object(text string) (found *hook.Objection) {
	words := strings.Fields(text)
	for _, rule := range r.rules {
		if rule.decision == "allow" || !rule.matches(words) {
			continue
		}
		if rule.decision == "forbidden" {
			return &hook.Objection{Verdict: hook.Deny, Reason: rule.String()}
		}
		found = &hook.Objection{Verdict: hook.Ask, Reason: rule.String()}
	}
	return found
}

func (r shellRules) Any(text string) string {
	words := strings.Fields(text)
	for _, rule := range r.rules {
		if rule.matches(words) || rule.matchesScript(text) {
			return rule.String()
		}
	}
	return ""
}

// matchesScript is for a line with a redirect, a variable or a quoted program. The client does not split such a
// line, and holds the rules against [SHELL, "-lc", LINE].
func (r prefixRule) matchesScript(line string) bool {
	isShell := func(program string) bool {
		return slices.Contains([]string{"sh", "bash", "zsh", "dash"}, path.Base(program))
	}
	return slices.ContainsFunc(r.pattern[0], isShell) &&
		(len(r.pattern) < 2 || slices.Contains(r.pattern[1], "-lc") || slices.Contains(r.pattern[1], "-c")) &&
		(len(r.pattern) < 3 || slices.Contains(r.pattern[2], line))
}

func (r shellRules) Opaque(command []string) string {
	switch {
	case runtime.GOOS == "windows":
		return "the client runs commands in PowerShell"
	case r.unwrappable != "":
		return r.unwrappable
	case r.unreadable != "":
		return r.unreadable + " is not understood, and may hold a rule"
	case aliases.Redefine(command, filepath.Join(codex.Dir(), "shell_snapshots")):
		return aliases.Reason
	}
	return ""
}
