package compact

import (
	"errors"
	"path"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/pkg/hook"
)

// ErrNotAllowed says that a line stays unwrapped because the user's rules do not allow both of its forms.
var ErrNotAllowed = errors.New("your own settings do not allow the line both with and without the prefix")

// Permit says why a wrapping could change what the harness does with the call, or returns nil. A harness checks its
// rules against the rewritten line, so wrapping would lose a deny rule and break an allow rule.
//
// Claude Code's mod has the client judge the original line, so it wraps in every mode and needs no allow rule. A command
// hook can only rewrite the line. It does so only if the user's own settings allow both forms, no deny or ask rule of any
// settings file matches any part, "sandbox.excludedCommands" does not name the command, the command is not git, and the
// mode is not auto or plan. Neither wraps an alias or a function, or when a settings file cannot be read.
func Permit(w Wrapping, e hook.Event) error {
	if e.Shell.Background {
		return errors.New("it runs in the background")
	}
	if e.Reviewed && !e.Bridged {
		return errors.New("in this mode a rewrite costs a model request")
	}
	if e.Shell.Substitute == nil && slices.Contains(w.Families, family.GitHooks.Name) {
		return errors.New("git is wrapped only where the user and the rules still see the line as it was written")
	}
	rules := e.Shell.Rules()
	if !e.Bridged { // A plugin asks the client for its verdict. A command hook must work it out from the rules.
		if err := sameVerdict(w, rules); err != nil {
			return err
		}
	}
	for _, c := range w.wrapped {
		if reason := rules.Opaque(c.before); reason != "" {
			return errors.New(reason)
		}
	}
	return nil
}

// sameVerdict returns nil when the rules treat the line alike with and without the prefix.
func sameVerdict(w Wrapping, rules hook.Rules) error {
	texts := []string{w.Original, w.Line}
	for _, command := range w.commands {
		texts = append(texts, spellings(command)...)
	}
	for _, c := range w.wrapped {
		texts = append(texts, spellings(c.after)...)
	}
	if objection := strictest(rules, texts); objection != nil {
		return errors.New(objection.Reason + " matches")
	}
	if lenient, ok := rules.(hook.LenientRules); ok {
		for _, text := range texts {
			if rule := lenient.Any(text); rule != "" {
				return errors.New(rule + " matches")
			}
		}
		return nil
	}
	if slices.ContainsFunc(w.wrapped, func(c wrapped) bool { return !rules.Allow(c.before) || !rules.Allow(c.after) }) {
		return ErrNotAllowed
	}
	return nil
}

// checkPrefixed handles a line to which the agent itself added the ds-compact prefix. The client's rules would not match
// the command behind the prefix, so they are applied to it here.
func checkPrefixed(e hook.Event) (reply hook.Reply, prefixed bool) {
	bare, inner := line.Unwrap(e.Shell.Command)
	if inner == nil {
		return reply, false
	}
	if e.Bridged {
		return hook.Reply{JudgeAs: bare}, true
	}
	texts := []string{bare}
	for _, command := range inner {
		texts = append(texts, spellings(command)...)
	}
	reply.Objection = strictest(e.Shell.Rules(), texts)
	if reply.Objection != nil {
		reply.Objection.Reason = "The command behind the ds-compact prefix matches " + reply.Objection.Reason + "."
		if !e.Can.Ask && reply.Objection.Verdict == hook.Ask { // This hook cannot ask, but the client can ask about the bare command.
			reply.Objection = &hook.Objection{Verdict: hook.Deny, Reason: reply.Objection.Reason + " Run it without the prefix."}
		}
	}
	return reply, true
}

// spellings lists the forms of a command that a rule may be written for. A client skips variables and launchers
// such as "timeout -s KILL 60" before it matches, so any word may be the first.
func spellings(words []string) (texts []string) {
	const longestLauncher = 16
	for i := range min(len(words), longestLauncher) {
		texts = append(texts, strings.Join(words[i:], " "))
		if name := path.Base(words[i]); name != words[i] {
			texts = append(texts, strings.Join(append([]string{name}, words[i+1:]...), " "))
		}
	}
	return texts
}

func strictest(rules hook.Rules, texts []string) (found *hook.Objection) {
	for _, text := range texts {
		if o := rules.Object(text); o != nil && (found == nil || o.Verdict == hook.Deny) {
			found = o
		}
	}
	return found
}
