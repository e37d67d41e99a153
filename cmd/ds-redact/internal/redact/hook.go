// Package redact is ds-redact's hook. [Hook] hides values on their way to the model and restores them on their way
// to a tool, and [Fallback] says what happens when it cannot.
package redact

import (
	"os"
	"strings"

	"downshift/cmd/ds-redact/internal/restore"
	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/config"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
	"downshift/pkg/wire"
)

// Name is the name of the binary.
const Name = "ds-redact"

// A session is an event with the settings and the vault that belong to it.
type session struct {
	hook.Event
	settings config.Redact
	vault    *vault.Vault
}

// Hook answers one event.
func Hook(e hook.Event) hook.Reply {
	switch e.Kind {
	case hook.AfterTool, hook.Context:
		return inSession(e, session.hide)
	case hook.Prompt:
		return inSession(e, session.checkPrompt)
	case hook.BeforeTool, hook.ToolCalled, hook.ToolRuns:
		if !e.Claimed(Name) && needsValues(e) {
			return inSession(e, session.restore)
		}
	case hook.SessionStart, hook.SessionEnd:
		return maintainVault(e)
	}
	return hook.Reply{}
}

// inSession loads the settings and the vault for an event, and lets handle answer it.
func inSession(e hook.Event, handle func(session) (hook.Reply, error)) hook.Reply {
	if !e.Can.HideResults { // a client that cannot hide a value has no placeholders to restore either
		return hook.Reply{}
	}
	settings, settingsErr := config.SessionOf(e).Redact(e.Dir, e.Project)
	if !settings.Enabled && goesToModel(e) {
		return unchanged(e)
	}
	settings.Restore = settings.Restore && e.Can.Restore
	v, err := vault.Open(e.Session, e.Owner)
	if err != nil && e.Kind != hook.Prompt { // a prompt is only searched, which needs no vault
		return hook.Reply{Fault: err}
	}
	reply, err := handle(session{Event: e, settings: settings, vault: v})
	reply.Fault = err
	if log := reply.Then; log != nil && v != nil && !e.Bridged {
		// Two hooks for one event both protect, because neither knows that the client has loaded the other. One logs.
		reply.Then = func() {
			if !v.IsDuplicate(string(e.Payload.Value()), strings.Join(os.Args, " ")) {
				log()
			}
		}
	}
	if settingsErr == nil || err != nil {
		return reply
	}
	if warning := SettingsWarning(settingsErr); v == nil || v.MarkWarned(warning) {
		reply.Notice = wire.JoinLines(warning, reply.Notice)
	}
	return reply
}

func goesToModel(e hook.Event) bool {
	return e.Kind == hook.AfterTool || e.Kind == hook.Context || e.Kind == hook.Prompt
}

// unchanged hides nothing, and gives the rest of the chain what it needs to know of a result.
func unchanged(e hook.Event) hook.Reply {
	if r := e.Result(); r != nil {
		return hook.Reply{Of: r.Of}
	}
	return hook.Reply{}
}

// SettingsWarning tells the user of settings that could not be read. The error names the file and the line.
func SettingsWarning(err error) string {
	return Name + " is using its defaults and the settings that it could read, until this is fixed: " + err.Error()
}

// needsValues reports whether a call has a placeholder that must be restored or refused. Two kinds of call keep their
// placeholders: a subagent uses the same vault and so can restore them itself, and a web tool must never get a value.
func needsValues(e hook.Event) bool {
	mayGetValues := e.Tool.Reach == hook.Files || e.Tool.Reach == hook.Servers
	return mayGetValues && (len(placeholdersIn(e)) > 0 || len(misspellingsIn(e)) > 0)
}

func hasPlaceholder(text string) bool { return len(secrets.Placeholders(text)) > 0 }

func placeholdersIn(e hook.Event) (placeholders []string) {
	if e.Shell != nil {
		return restore.InCommand(e.Shell.Command)
	}
	for _, t := range e.Texts() {
		placeholders = append(placeholders, restore.InCommand(t.Value)...)
	}
	return placeholders
}

// maintainVault deletes a session's vault at its end, and takes it over when the session starts again. It reads no
// settings, so that a mistake in them cannot leave a secret behind.
func maintainVault(e hook.Event) hook.Reply {
	v, err := vault.Open(e.Session, e.Owner)
	if v == nil { // a vault that only cannot be read can still be deleted
		return hook.Reply{Fault: err}
	}
	if e.Kind == hook.SessionEnd {
		return hook.Reply{Fault: v.Delete(), Then: v.Sweep}
	}
	v.Adopt()
	if e.Cause == hook.Compacted {
		v.ResetGuidance(e.Agent)
	}
	return hook.Reply{Fault: err, Then: v.Sweep}
}

func record(e hook.Event, r eventlog.Redaction) func() {
	r.Header = eventlog.HeaderOf(e.Harness, e.Session)
	return eventlog.Later(&r)
}
