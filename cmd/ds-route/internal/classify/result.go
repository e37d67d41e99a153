package classify

import "downshift/pkg/catalog"

// Task is what a parent agent asks of a subagent.
type Task struct {
	Description string
	Prompt      string
	// AgentType is a built-in agent's name such as "Explore", or empty for any other agent.
	AgentType string
	// Sealed is set when the prompt is encrypted, and Description is a name such as find_config_loader.
	Sealed bool
}

// Unreadable says why a task could not be classified. It is empty when the task was read.
type Unreadable string

// The reasons for which a task cannot be read.
const (
	Empty     Unreadable = "empty"
	Encrypted Unreadable = "encrypted"
	Language  Unreadable = "language" // all of it, or a clause, is neither English nor Portuguese
	Pointer   Unreadable = "pointer"  // the real task is in another file
)

// Result is the classifier's opinion of a task.
type Result struct {
	// Class is the likeliest class, or NoClass when the task is unreadable.
	Class catalog.Class
	// Confidence is the probability, from 0 to 1, that the tier of Class is right.
	Confidence float64
	// Enough is the lowest tier that is surely enough: Small, Mid, or Frontier when no lower one is sure.
	Enough catalog.Tier
	// Needs is the highest tier that is surely needed: Frontier, Mid, or Small when no higher one is sure.
	Needs catalog.Tier
	// Vetoed is set when the second opinion raised Enough.
	Vetoed bool
	// Lookup is set when all that the task asks for is reading.
	Lookup bool
	// NamesModel is set when the task asks for a model by name, or not to be given to a lesser one.
	NamesModel bool
	Risks      []catalog.Risk
	Unreadable Unreadable
}
