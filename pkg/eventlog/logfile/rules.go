package logfile

var ruleNames = map[string]string{
	"R1":  "unsure",
	"R2":  "complex",
	"R3":  "model chosen",
	"R4":  "no usable target",
	"R5":  "risky",
	"R6":  "unknown model",
	"R7":  "unreadable task",
	"R8":  "no move up",
	"R9":  "floor or policy",
	"R10": "no agent file",
	"R11": "your rule",
}

// RuleName says in a few words what a guardrail's code stands for. It is "" for an unknown code.
func RuleName(code string) string { return ruleNames[code] }
