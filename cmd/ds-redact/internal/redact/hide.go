package redact

import (
	"fmt"
	"slices"
	"strings"

	"downshift/cmd/ds-redact/internal/hide"
	"downshift/cmd/ds-redact/internal/printed"
	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/atomicfile"
	"downshift/pkg/eventlog"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
	"downshift/pkg/smallfile"
)

const whatPlaceholdersAre = "Text of the form [REDACTED-KIND-digits] stands for a real value that is hidden from you. " +
	"Nothing is wrong with it. "

// guidance goes to each agent once, with its first placeholder.
const guidance = whatPlaceholdersAre +
	"Copy it unchanged into a Bash command, a Write or an Edit, and the real value is used there."

// guidanceWithoutRestoring takes its place where the client or the settings do not let a value be restored.
const guidanceWithoutRestoring = whatPlaceholdersAre +
	"A command or a file change that contains one is refused, so refer to the value by its file or variable."

// hide replaces the values in what is on its way to the model.
func (s session) hide() (hook.Reply, error) {
	o := hide.Options(s.settings)
	if s.Opening { // the opening context has the user's own address, which the agent needs for a commit
		o.Emails, o.IPs = false, false
	}
	if err := s.vault.Add(s.printedSecrets(o)); err != nil {
		return hook.Reply{}, err
	}
	texts := s.Texts()
	overflowPath, overflowText, err := s.readOverflow()
	if err != nil {
		return hook.Reply{}, err
	}
	if overflowPath != "" {
		texts = append(texts, hook.Text{Value: overflowText})
	}
	hidden, counts, err := hide.Texts(texts, o, s.vault)
	if err != nil {
		return hook.Reply{}, err
	}
	if overflowPath != "" {
		last := len(hidden) - 1
		if hidden[last] != overflowText {
			err = atomicfile.Write(overflowPath, []byte(hidden[last]), 0o600)
		}
		hidden = hidden[:last]
	}

	reply := hook.Reply{Note: s.guidanceFor(hidden)}
	if r := s.Result(); r != nil {
		reply.Of = hide.Known(r.Of, "[secret]", o, s.vault)
	}
	if counts != (hide.Counts{}) {
		reply.Texts = hidden
		reply.Then = record(s.Event, eventlog.Redaction{
			Secrets: counts[secrets.Secret],
			Emails:  counts[secrets.Email],
			IPs:     counts[secrets.IP],
		})
		if s.settings.Notify {
			reply.Notice = Name + " hid " + describe(counts)
		}
	}
	return reply, err
}

// printedSecrets returns the secrets in a result that only its command or its file's name gives away.
// Once they are in the vault, they are hidden like any other value that it knows.
func (s session) printedSecrets(o *secrets.Options) (values []vault.Value) {
	r := s.Result()
	if r == nil || !o.Secrets {
		return nil
	}
	var found []string
	if s.Shell != nil {
		found = printed.ByCommand(s.Shell.Command, r.Text)
	} else if r.File != "" {
		found = printed.InFile(r.File, r.Text)
	}
	for _, text := range found {
		if !o.Allows(text, secrets.Secret) {
			values = append(values, vault.Value{Kind: secrets.Secret, Text: text})
		}
	}
	return values
}

// readOverflow reads the file to which the client has moved a big result. The path is "" if there is no such file.
// Its values must be hidden too, because the model is pointed at it and the later hooks of a chain read it.
func (s session) readOverflow() (path, text string, err error) {
	r := s.Result()
	if r == nil || r.Overflow == "" {
		return "", "", nil
	}
	data, err := smallfile.Read(r.Overflow, hook.ResultLimits().Bytes)
	if smallfile.Missing(err) {
		return "", "", nil
	}
	return r.Overflow, string(data), err
}

// guidanceFor returns the guidance if the texts have the first placeholder that this agent sees, and otherwise "".
func (s session) guidanceFor(texts []string) string {
	if s.Quiet || !slices.ContainsFunc(texts, hasPlaceholder) {
		return ""
	}
	if first := s.vault.MarkGuided(s.Agent); !first {
		return ""
	}
	if !s.settings.Restore {
		return guidanceWithoutRestoring
	}
	return guidance
}

// nouns has the name of each kind of value, for the user.
var nouns = [...]struct{ one, many string }{
	secrets.Secret: {"secret", "secrets"},
	secrets.Email:  {"e-mail address", "e-mail addresses"},
	secrets.IP:     {"IP address", "IP addresses"},
}

func describe(counts hide.Counts) string {
	var parts []string
	for kind, n := range counts {
		if n == 1 {
			parts = append(parts, "1 "+nouns[kind].one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprintf("%d %s", n, nouns[kind].many))
		}
	}
	return strings.Join(parts, ", ")
}

// checkPrompt stops a prompt that has a secret in it, because a hook cannot change a prompt. Where a plugin is at
// work, it has hidden the secret before the prompt gets here.
func (s session) checkPrompt() (hook.Reply, error) {
	const reason = Name + ": your prompt seems to hold a secret, which cannot be hidden here. " +
		"Take it out, or name the file or variable that has it."
	o := hide.Options(s.settings)
	o.Emails, o.IPs = false, false
	for _, t := range s.Texts() {
		// A background agent's report arrives as a prompt too. A model wrote it, so stopping it would protect nothing.
		isReport := strings.HasPrefix(t.Value, "<task-notification>")
		if !isReport && secrets.Find(t.Value, o) != nil {
			return hook.Reply{
				Objection: &hook.Objection{Verdict: hook.Deny, Reason: reason},
				Then:      record(s.Event, eventlog.Redaction{Refused: true}),
			}, nil
		}
	}
	return hook.Reply{}, nil
}
