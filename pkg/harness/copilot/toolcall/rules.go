package toolcall

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/internal/checkout"
	"downshift/pkg/harness/internal/paths"
	"downshift/pkg/harness/internal/starter"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/shell"
	"downshift/pkg/smallfile"
)

// A process is the client that has started this hook. The user's rules are on its command line. It is zero if it
// cannot be found.
type process struct {
	pid  int
	args []string
}

func findProcess() process {
	pid, args := starter.Find()
	if pid == 0 || filepath.Base(args[0]) != "copilot" {
		return process{}
	}
	return process{pid, args[1:]}
}

// has reports whether any of the options is given.
func (c process) has(options ...string) bool {
	return slices.ContainsFunc(c.args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(options, name)
	})
}

// values returns those of an option that takes all the words up to the next option. A word may be a list.
func (c process) values(option string) (values []string) {
	inside := false
	for _, arg := range c.args {
		if strings.HasPrefix(arg, "-") {
			var name string
			name, arg, _ = strings.Cut(arg, "=")
			inside = name == option
		}
		if !inside || arg == "" {
			continue
		}
		for value := range strings.SplitSeq(arg, ",") {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

// canAsk reports whether a call can be put to the user. Without a terminal a question is a refusal.
func (c process) canAsk(project string) bool {
	interactive := c.pid != 0 && !c.has("-p", "--prompt") && starter.OnTerminal(c.pid)
	return interactive && !c.mayDeny(project)
}

// mayDeny reports whether the user may have a rule that a "yes" to our question would get past: one on the command line,
// a denied URL, or a hook that answers requests for permission. Plan mode and an organisation's rules hold after a "yes".
func (c process) mayDeny(project string) bool {
	if c.has("--deny-tool", "--deny-url", "--plugin-dir") {
		return true
	}
	user := []string{
		"settings.json", "config.json", "hooks/*.json", "agents/*.md", "extensions/*/*js",
		"installed-plugins/*/*/*.json", "installed-plugins/*/*/*/*.json", "installed-plugins/*/*/*/hooks/*.json",
	}
	shared := []string{
		".github/copilot/settings*.json", ".github/hooks/*.json", ".github/agents/*.md", ".github/extensions/*/*js", ".claude/settings*.json",
	}
	return mentionsDenial(copilot.Dir(), user) || mentionsDenial(checkout.Top(project), shared) ||
		mentionsDenial(copilot.ManagedDir, []string{"*.json", "policy.d/*.json"})
}

// mentionsDenial searches the files in dir that match the patterns. One that cannot be read may have a rule.
func mentionsDenial(dir string, patterns []string) bool {
	for _, pattern := range patterns {
		names, _ := fs.Glob(os.DirFS(dir), pattern)
		for _, name := range names {
			text, err := smallfile.Read(filepath.Join(dir, name), jsonfile.Limit)
			text = bytes.ToLower(text)
			if err != nil || bytes.Contains(text, []byte("permissionrequest")) || bytes.Contains(text, []byte("deniedurls")) {
				return true
			}
		}
	}
	return false
}

// canRun reports whether an agent that has the shell can run a simple command in dir unasked.
func (c process) canRun(dir, command string) bool {
	commands := shell.Split(command)
	if len(commands) != 1 || len(commands[0].Words) == 0 {
		return false
	}
	program := commands[0].Words[0]
	denies := func(rule string) bool { return rule == "shell" || strings.Contains(rule, filepath.Base(program)) }
	if slices.ContainsFunc(c.values("--deny-tool"), denies) {
		return false
	}
	if c.has("--allow-all", "--yolo") {
		return true
	}
	rules := c.values("--allow-tool")
	allowsAny := c.has("--allow-all-tools") || os.Getenv("COPILOT_ALLOW_ALL") == "true" || slices.Contains(rules, "shell")
	saved := jsonfile.At(jsonfile.Read(paths.Under(copilot.Dir(), approvalsFile)), "locations", checkout.Top(dir)).Object()
	if filepath.IsAbs(program) { // The client asks about its path too, whatever rule allows the command.
		contains := func(folder string) bool { return isAtOrUnder(filepath.ToSlash(program), folder) }
		reachable := c.has("--allow-all-paths") || slices.ContainsFunc(jsonfile.Strings(saved.Get("allowed_directories")), contains)
		return allowsAny && reachable
	}
	named := slices.Contains(rules, "shell("+program+")") || slices.Contains(rules, "shell("+program+":*)")
	return allowsAny || named || approves(saved, program)
}

// approves reports whether the answers that the client has saved for a place include "don't ask again" for a program.
func approves(saved rawjson.Object, program string) bool {
	for value := range saved.Get("tool_approvals").Elements() {
		if slices.Contains(jsonfile.Strings(value.Object().Get("commandIdentifiers")), program) {
			return true
		}
	}
	return false
}
