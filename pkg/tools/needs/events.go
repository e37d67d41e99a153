package needs

// Event is a moment at which a tool wants its hook to run, in terms that name no client. Each client's setup package
// says which of its own events stand for it, and leaves out those that it lacks.
type Event int

// The events.
const (
	BeforeSpawn Event = iota + 1
	AfterSpawn
	SubagentStop
	BeforeCommand
	// BeforeChange is before a command runs or a file is written.
	BeforeChange
	BeforeAnyTool
	FailedCommand
	Prompt
	SessionStart
	BeforeCompaction
	SessionEnd
	// SandboxedSessionEnd is SessionEnd in a client whose sandbox keeps a command from writing to our log.
	SandboxedSessionEnd

	// The results of tools follow. Each of the three includes the one before it.

	CommandResults
	// LongResults are those of every tool whose output can be long.
	LongResults
	AllResults
)
