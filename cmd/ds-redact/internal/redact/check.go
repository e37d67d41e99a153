package redact

import (
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/formats"
	"downshift/cmd/ds-redact/internal/hide"
	"downshift/cmd/ds-redact/internal/restore"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// refuse denies a call, and tells the agent why.
func refuse(e hook.Event, why string) hook.Reply {
	return hook.Reply{
		Objection: &hook.Objection{Verdict: hook.Deny, Reason: Name + " refused this call: " + why},
		Then:      record(e, eventlog.Redaction{Refused: true}),
	}
}

// lookUp returns the call's placeholders that the vault knows, or else the first that it does not know. It passes
// over an unknown one that fileText has too, because a file may quote a placeholder, as documentation does.
func (s session) lookUp(fileText string) (known []string, unknown string) {
	placeholders := placeholdersIn(s.Event)
	slices.Sort(placeholders)
	for _, placeholder := range slices.Compact(placeholders) {
		if _, ok := s.vault.Resolve(placeholder); ok {
			known = append(known, placeholder)
		} else if !slices.Contains(restore.InCommand(fileText), placeholder) {
			return nil, placeholder
		}
	}
	return known, ""
}

// whyNotRestore says why the call cannot be given its values, or returns "" if it can.
func (c pendingCall) whyNotRestore() string {
	const wrongPlace = "a placeholder cannot be restored there. Use a Bash command instead."
	switch {
	case !c.Can.Restore:
		return "it has a placeholder, which cannot be restored in this client. Refer to the value by its file or variable instead."
	case !c.settings.Restore:
		return "it has a placeholder, and the user has turned restoring off. Refer to the value by its file or variable instead."
	case stageOf(c.Event) == pluginOnce && c.Tool.Reach == hook.Servers:
		// The input that such a client sends to an MCP server is also the one that the model reads later.
		return "it has a placeholder, which cannot be restored for such a tool in this client."
	case slices.ContainsFunc(c.known, c.isGarbled):
		return "it has a placeholder whose value was read from text that is not UTF-8, and would be restored wrongly. " +
			"Convert that text first, as with iconv -f UTF-16 -t UTF-8, and use the placeholder that you then see."
	case c.Patch != nil && c.fitsPatch():
		return ""
	case c.Change != nil && hasPlaceholder(c.Change.Path):
		return wrongPlace
	case c.Shell != nil:
		return c.whyNotInCommand()
	case c.Change == nil && c.Tool.Reach == hook.Files: // a patch that does not fit, or a tool such as a search
		return wrongPlace
	}
	return ""
}

func (c pendingCall) isGarbled(placeholder string) bool {
	value, _ := c.vault.Resolve(placeholder)
	return hide.Garbled(value.Text)
}

// fitsPatch reports whether the values can go into a patch as they are. Each line of a patch starts with a mark such
// as "+", which the second line of a value would lack.
func (c pendingCall) fitsPatch() bool {
	inPath := slices.ContainsFunc(c.Patch, func(change hook.FileChange) bool { return hasPlaceholder(change.Path) })
	multiline := slices.ContainsFunc(c.known, func(placeholder string) bool {
		value, _ := c.vault.Resolve(placeholder)
		return strings.ContainsAny(value.Text, "\r\n")
	})
	return !inPath && !multiline
}

func (c pendingCall) whyNotInCommand() string {
	// The client keeps a subagent in its worktree, but not the main agent, as which the plugin runs a restored command.
	checkout := c.Shell.ConfinedFrom
	if checkout != "" && c.Bridged && restore.MayLeave(c.Shell.Command, c.Dir, checkout) {
		return "in a worktree, a command with a placeholder cannot also run git, change directory or name the main checkout. " +
			"Run those parts separately."
	}
	for _, placeholder := range restore.InCode(c.Shell.Command) {
		if value, _ := c.values.Meaning(placeholder); !formats.SafeInCode(value) {
			return "the value of " + placeholder + " has characters that would be read as code there. " +
				"Use Write or Edit, or pass it in a variable, as in: VALUE=" + placeholder + ` sh -c 'use "$VALUE"'`
		}
	}
	return ""
}

// networkQuestion returns a question for the user if a command may hand a secret to a host that they have not allowed.
func (c pendingCall) networkQuestion() *hook.Objection {
	hasSecret := slices.ContainsFunc(c.known, func(placeholder string) bool {
		value, _ := c.vault.Resolve(placeholder)
		return value.Kind == secrets.Secret
	})
	if c.Shell == nil || !hasSecret {
		return nil
	}
	const howToAllow = `To allow that host for good, add it to "redact": {"allowHosts": [...]} in Downshift's config.json.`
	const warning = Name + ": this command may send a hidden secret "
	for _, host := range restore.Hosts(c.Shell.Command) {
		if host == "" {
			return &hook.Objection{Verdict: hook.Ask, Reason: warning + "over the network."}
		}
		if !restore.Allowed(host, c.settings.AllowHosts) {
			return &hook.Objection{Verdict: hook.Ask, Reason: warning + "to " + host + ". " + howToAllow}
		}
	}
	return nil
}

// writingVerbs, in the name of an MCP tool, suggest that it changes a file.
var writingVerbs = []string{"write", "edit", "patch", "replace", "update_file", "create_file"}

// keepFromServer lets a placeholder go to an MCP tool as it is, unless that tool seems to write files.
func (s session) keepFromServer() hook.Reply {
	action := strings.ToLower(s.Tool.Name[strings.LastIndex(s.Tool.Name, "__")+1:]) // without the server's name
	writes := slices.ContainsFunc(writingVerbs, func(verb string) bool { return strings.Contains(action, verb) })
	takesPath := slices.ContainsFunc(s.Texts(), func(t hook.Text) bool { return strings.Contains(strings.ToLower(t.Name), "path") })
	if writes && takesPath {
		return refuse(s.Event, "this tool would write the placeholder itself, over the real value. Use Write or Edit instead.")
	}
	return hook.Reply{}
}
