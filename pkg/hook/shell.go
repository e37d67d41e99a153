package hook

// Shell is a request to run a command line.
type Shell struct {
	Command    string
	Background bool
	// ConfinedFrom is the checkout that an agent in its own worktree must keep out of, or "".
	ConfinedFrom string
	// Repeated is set when our plugin runs a call again, with its values restored, after all hooks have passed it.
	Repeated bool
	// OwnPath is set when the command may get another PATH than the hook has, as in a login shell.
	OwnPath bool
	// Rules reads the harness's files for what governs commands.
	Rules func() Rules
	// Substitute is set where our plugin can have another line run once the harness has permitted this one. It prepares
	// that for a line that needs a program, and returns the Reply's Substitution, or why there can be none.
	Substitute func(line, program string) (*Substitution, error)
	// Substituted is set after the tool if another line has run in this one's place.
	Substituted bool
}

// Substitution is what the plugin must set for that: a program through which the harness runs its shell, and a text for it.
type Substitution struct{ Prefix, Order string }

// Rules is what a harness's files say about commands. A command here is one simple command, as its words.
type Rules interface {
	// Allow reports whether a rule that the harness is sure to honour lets the command run unasked.
	Allow(command []string) bool
	// Object returns the strictest deny or ask rule that matches the text, or nil.
	Object(text string) *Objection
	// Opaque says why putting a prefix in front of the command could change how it is treated, or is "".
	Opaque(command []string) string
}

// LenientRules are those of a harness that runs a command even when no rule allows it. An allow rule still matters
// there, because it changes how the command runs, such as outside a sandbox.
type LenientRules interface {
	Rules
	// Any names a rule that may bear on the text, whatever it decides, or is "".
	Any(text string) string
}

// Verdict is how strongly a call is objected to.
type Verdict string

// The verdicts. There is none that allows a call.
const (
	Ask  Verdict = "ask"
	Deny Verdict = "deny"
)

// Objection is a reason not to run a call as it stands.
type Objection struct {
	Verdict Verdict
	Reason  string
}

// unknownRules stands for the rules of a harness whose files we do not read.
type unknownRules struct{}

func (unknownRules) Allow([]string) bool      { return false }
func (unknownRules) Object(string) *Objection { return nil }
func (unknownRules) Opaque([]string) string   { return "the client's rules are not known" }
