// Package report holds what the guard's rules find: verdicts, findings and facts. The rules for one shell line share a
// [Builder], which also limits how much they may look at the disk and ask git.
package report

// Verdict is what is to become of a command. A greater one is worse.
type Verdict int

// The verdicts.
const (
	Routine Verdict = iota
	Review
	Deny
)

// String returns "routine", "review" or "deny".
func (v Verdict) String() string {
	switch v {
	case Routine:
		return "routine"
	case Deny:
		return "deny"
	}
	return "review"
}

// Finding is one reason why a line is not routine.
type Finding struct {
	Verdict Verdict
	// Rule is the code of the [Rule] that matched.
	Rule string
	// Command is the simple command, unwrapped.
	Command string
	// Exemption is the pattern with which the user can exempt just that command, or "" if there is none.
	Exemption string
	// Reason is one sentence.
	Reason string
	// Safer is a safer command, or "".
	Safer string
}

// Rule is one kind of harm, in the words that the agent and the user are told.
type Rule struct {
	// Code is fixed, such as "git.force-push", or "user" for an added rule. It is logged, so it never holds the user's text.
	Code string
	// Reason is one sentence.
	Reason string
	// Safer is a safer command, or "".
	Safer string
}

// Assessment is the result of parsing and looking.
type Assessment struct {
	Verdict Verdict
	// Commands are the simple commands that parsing saw.
	Commands []string
	// Exempted says, for each command that an exemption matched, which one that was.
	Exempted []string
	// Findings has the worst first.
	Findings []Finding
	// Facts are what looking found, in short sentences. The judge's verdict is remembered by them, so the same state
	// must give the same sentences.
	Facts []string
	// Branch is only looked up when the line is not routine.
	Branch string
	// Fault is set when the line cannot be parsed or git did not answer. A Deny that was found still stands.
	Fault error
}
