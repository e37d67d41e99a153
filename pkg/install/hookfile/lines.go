package hookfile

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/shell"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// ds-setup puts shell code around two kinds of hook. A project's hook succeeds where its binary is missing. The user's
// own protector is looked for in two places, and stops the call if it does not run. The code uses only the shell's
// built-in commands until something has failed. [hookline.Branches] finds the hook in it again.
//
// A protector's hook has no such code on Windows, nor in KiroCrew, which uses no shell. There it is looked for in one
// place, and the call runs without it. In Claude Code, a protector that both the user and a project have set up runs twice.

// Scope says for whom hooks are written.
type Scope struct {
	// InProject is set for a file that teammates get with the repository.
	InProject bool
	// NeedsReply is set for a client that may refuse a call whose hook prints nothing.
	NeedsReply bool
	// Refusal is set for a client that heeds only a reply, and not what a failing hook prints on stderr. It is the format
	// of the reply that stops any event, with %[1]q for the reason.
	Refusal string
	// System is the operating system, as runtime.GOOS names it.
	System string
}

// ScopeOf returns the scope of a project's directory on this machine, or with no project the user's.
func ScopeOf(project string) Scope { return Scope{InProject: project != "", System: runtime.GOOS} }

// Hooks returns the [Triggers.Entries] with the shell code that a scope calls for. A project's Line must name the client.
func (t Triggers) Hooks(scope Scope, programs tools.Programs, line Line) []Entry {
	entries := t.Entries(programs, line)
	for i, e := range entries {
		command, _ := hookline.Parse(e.Command)
		if scope.InProject {
			// A running hook knows its line by its arguments. As "--harness=NAME" they differ from those of the user's
			// line, so the rule for duplicates can tell the two apart.
			command.Flags = []string{strings.Join(command.Flags, "=")}
			entries[i].Command = optionalLine(command, scope.NeedsReply)
			continue
		}
		// On Windows a client may give the line to PowerShell, which cannot read a protector's code.
		if command.Tool().Facts().Protector && scope.System != "windows" {
			entries[i].Command = protectorLine(command, fallbackOf(command), t.canStop(e.Event), scope.Refusal)
		}
	}
	return entries
}

// canStop reports whether a protector's failure should stop an event. A session must always be able to start and end.
func (t Triggers) canStop(event string) bool {
	return !slices.ContainsFunc(slices.Concat(t[needs.SessionStart], t[needs.SessionEnd]), func(trigger Trigger) bool {
		return trigger.Event == event
	})
}

// Fallback returns the second way to start a program: for a name the place where PATH finds it now, and for a path its
// name. A name that PATH does not find stays as it is.
func Fallback(program string) string {
	if filepath.Base(program) != program {
		return tools.BinaryName(program)
	}
	if place, err := exec.LookPath(program); err == nil {
		return place
	}
	return program
}

func fallbackOf(command hookline.Command) hookline.Command {
	fallback := hookline.Command{Flags: command.Flags}
	for _, program := range command.Chain {
		fallback.Chain = append(fallback.Chain, Fallback(program))
	}
	return fallback
}

// optionalLine returns a line that succeeds without its binary. A teammate's client may give it to PowerShell, which
// does not know eval and goes on to the hook.
func optionalLine(command hookline.Command, needsReply bool) string {
	skip := "exit 0"
	if needsReply {
		skip = "exec echo {}"
	}
	return fmt.Sprintf("eval 'command -v %s >/dev/null || %s'; %s; exit 0", command.Tool().Binary(), skip, words(spell.Args(command)...))
}

// protectorLine returns a line that runs the first command if its program is there, and otherwise the second.
func protectorLine(first, second hookline.Command, stops bool, refusal string) string {
	const choice = "if command -v %s >/dev/null; then %s; else %s; fi"
	line := fmt.Sprintf(choice, words(first.Chain[0]), words(spell.Args(first)...), words(spell.Args(second)...))
	if !stops {
		return line + " || exit 0"
	}
	place := first.Chain[0]
	if filepath.Base(place) == place {
		place = second.Chain[0]
	}
	// A shell takes the empty file that a failed copy leaves for a script that succeeds.
	line += fmt.Sprintf(" && { [ -s %s ] || [ ! -x %[1]s ]; }", words(place))
	return line + fmt.Sprintf(" || { %s; %s; exit 2; }", passIfChosen(first.Tool()), tellWhy(first, refusal))
}

// tellWhy returns code that prints why a call is stopped. Claude Code, whose lines have no flags, shows stderr behind
// the hook's whole line, and only two rows of it. So it also gets the reason as a reply, which it shows by itself.
func tellWhy(command hookline.Command, refusal string) string {
	if command.Tool() == tools.Guard && len(command.Flags) == 0 {
		refusal = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":%q}}`
	}
	message := stopMessage(command.Tool())
	code := "echo " + shell.Quote(message) + " >&2"
	if refusal == "" {
		return code
	}
	return code + `; printf '%s\n' ` + shell.Quote(fmt.Sprintf(refusal, message))
}

// passIfChosen returns code that ends the line with success if the user wants calls to pass when a protector fails.
// It reads config.json at that moment, so a change counts at once. It drops comments and what may differ between the
// spellings of a key, and takes a "pass" only where the tool's section is the last one opened.
func passIfChosen(tool tools.Tool) string {
	const inConfig = `sed -E 's#(^|[^:[:alnum:]])/[/*].*#\1#' "${DOWNSHIFT_STATE_DIR:-$HOME/.downshift}/config.json" 2>/dev/null | ` +
		`tr -d '[:space:]_-' | grep -Eio '"(guard|redact)":[{]|"onfailure":"pass"' | tr -d '\n' | grep -iq '%s":{"on' && exit 0`
	code := fmt.Sprintf(inConfig, tool)
	if tool == tools.Redact {
		return `case "${DOWNSHIFT_REDACT_ON_FAILURE:-}" in *[Pp][Aa][Ss][Ss]*) exit 0;; "") ` + code + ";; esac"
	}
	return code
}

// failureKey returns the setting that says what happens when a protector fails.
func failureKey(tool tools.Tool) string {
	if tool == tools.Redact {
		return "onFailure"
	}
	return "on_failure"
}

func stopMessage(tool tools.Tool) string {
	const format = `%s is missing or has crashed, so it cannot check this. In another terminal, the user can install it again and run ` +
		`ds-setup, or run ds-setup --without %s, or set "%[2]s": {"%s": "pass"} in ~/.downshift/config.json.`
	return fmt.Sprintf(format, tool.Binary(), tool, failureKey(tool))
}

// splitter breaks up what must not be recognised inside a quoted path. Gemini CLI and Grok replace $NAME in a line
// whatever its quotes, and [hookline.Branches] looks for "; ".
var splitter = strings.NewReplacer("$", "$''", "; ", ";'' ")

// words quotes the words of a command.
func words(args ...string) string {
	var quoted []string
	for _, arg := range args {
		if !strings.HasPrefix(arg, "--harness=") {
			arg = splitter.Replace(shell.Quote(arg))
		}
		quoted = append(quoted, arg)
	}
	return strings.Join(quoted, " ")
}

// Parse is [hookline.Parse] for a line that ds-setup may replace. A line also counts as customised when the user has
// changed our shell code in it.
func Parse(line string) (hookline.Command, bool) { return parseWith(line, "") }

// parseWith is [Parse] for a client that has a [Scope.Refusal].
func parseWith(line, refusal string) (hookline.Command, bool) {
	command, ours := hookline.Parse(line)
	first, second, hasCode := hookline.Branches(line)
	if !ours || !hasCode {
		return command, ours
	}
	one, hasOne := hookline.Parse(first)
	other, hasOther := hookline.Parse(second)
	var written []string
	if hasOne && hasOther {
		written = []string{
			optionalLine(one, false), optionalLine(one, true),
			protectorLine(one, other, false, refusal), protectorLine(one, other, true, refusal),
		}
	}
	// A line comes here without the tail of its [Grouped], which a project's line shares.
	unchanged := slices.Contains(written, line) || slices.Contains(written, line+"; exit 0")
	command.Customised = command.Customised || !unchanged
	return command, true
}
