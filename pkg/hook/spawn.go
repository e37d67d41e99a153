package hook

import "downshift/pkg/catalog"

// CustomAgent stands for the name of any agent that is not built into the harness.
const CustomAgent = "custom"

// Spawn is a request to start a subagent.
type Spawn struct {
	Description string
	Prompt      string
	// Sealed is set when the harness has encrypted the prompt, so that Description is all there is to read.
	Sealed bool
	// Agent is the name of a built-in agent, or CustomAgent.
	Agent string
	// Type is the agent's name as the call gives it. It may be private, so it is never logged.
	Type string
	// Watchable is set when a plugin will report the subagent's steps if the reply asks for that.
	Watchable bool
	// Failures has a Target's Name for each request of this session that has failed on it after a move.
	Failures []string
	// Placement reads the harness's files and environment for what the payload leaves out.
	Placement func() Placement
	// Started is known after the tool.
	Started struct{ Child, Model string }
}

// Spending is all that one agent has used so far.
type Spending struct {
	Main bool // it is the session's own agent, and not a subagent
	// Child is the subagent's id, and Call that of the call that started it, if known.
	Child, Call string
	Models      []catalog.Usage
	// Logged, if set, is to be called once this usage is in the log, so that a fork of the session leaves it out.
	Logged func()
}

// Placement is where a spawn would run if left alone, and where else it could.
type Placement struct {
	// Model is empty when it cannot be known.
	Model string
	// ChosenIn says who picked Model. It is empty when the child just inherits its parent's.
	ChosenIn Chooser
	// Inherits is set when it was chosen by an agent's definition, and is only the parent's model again.
	Inherits bool
	// Deferrable is set when Model is unknown, and a plugin can bring the spawn again with it. Started is set when it has.
	Deferrable, Started bool
	// Effort is set when the call or the agent's file asks for one.
	Effort catalog.Effort
	// Fixed says, as a clause, why a change of model would be ignored or would change what the user's rules decide.
	Fixed string
	// Targets are the models that the harness accepts and the account can run, the one to prefer first.
	Targets []Target
}

// Chooser is a place in which a subagent's model can be set.
type Chooser string

// The places in which a model can be set.
const (
	InCall        Chooser = "the call"
	InAgentFile   Chooser = "the agent's file"
	InEnvironment Chooser = "the environment"
	InHarness     Chooser = "the client itself"
	// Unseen is an agent whose definition was not found, and which may therefore set a model.
	Unseen Chooser = "an agent definition that was not found"
)

// Target is a model to which a spawn can be sent.
type Target struct {
	// Name is what the harness accepts in a spawn.
	Name string
	// Model is the id to which the user has mapped Name, if any.
	Model string
	// Tier is set when the user has named the model for that tier.
	Tier catalog.Tier
	// NoSaving is set when the harness has prices, and they do not show the model to be cheaper than the present one.
	NoSaving bool
	// Efforts, if known, are the only ones that the model takes, lowest first. Empty but not nil, it takes none.
	Efforts []catalog.Effort
}

// Move is a new model for a spawn.
type Move struct {
	Model  string         // a Target's Name
	Effort catalog.Effort // NoEffort when the target takes none that suits
}
