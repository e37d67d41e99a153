package route

import (
	"slices"
	"strings"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
	"downshift/pkg/hook"
)

// Hit is a guardrail that applied. Only its code is logged.
type Hit struct {
	Code   string `json:"code"`
	Reason string `json:"reason"`
	// Holds is false only where the floor changed the target and did not forbid the move.
	Holds bool `json:"holds"`
}

// A guardrail is a rule that can hold a spawn. Its check returns why it applies, or "".
type guardrail struct {
	code  string
	check func(situation) string
	holds bool
}

var guardrails = [...]guardrail{
	{"R1", unsure, true},
	{"R2", complexTask, true},
	{"R3", chosenModel, true},
	{"R4", unusableTarget, true},
	{"R5", riskyTask, true},
	{"R6", unknownModel, true},
	{"R7", unreadableTask, true},
	{"R8", moveUp, true},
	{"R9", unreadablePolicy, true},
	{"R9", underFloor, false},
}

// floorGuardrails are those that still count when a floor lifts a spawn.
var floorGuardrails = [...]guardrail{
	{"R4", unusableTarget, true},
	{"R6", unknownModel, true},
	{"R9", underFloor, false},
}

func (s situation) hits(table []guardrail) []Hit {
	var hits []Hit
	for _, g := range table {
		if reason := g.check(s); reason != "" {
			hits = append(hits, Hit{g.code, reason, g.holds})
		}
	}
	return hits
}

func blocked(hits []Hit) bool {
	return slices.ContainsFunc(hits, func(h Hit) bool { return h.Holds })
}

func when(applies bool, reason string) string {
	if applies {
		return reason
	}
	return ""
}

func unsure(s situation) string {
	likely := s.Task.Class.Tier()
	if likely == catalog.NoTier || likely >= s.from || s.Task.Enough < s.from {
		return ""
	}
	if s.Task.Vetoed {
		return "the second opinion vetoes a move down"
	}
	return "not confident that a cheaper model is enough"
}

// complexTask and riskyTask stop a move down, and never a move up.
func complexTask(s situation) string {
	return when(s.Task.Class == catalog.ClassComplex && s.to <= s.from, "the task is COMPLEX")
}

func riskyTask(s situation) string {
	if len(s.Task.Risks) == 0 || s.to > s.from {
		return ""
	}
	return "the task is risky: " + strings.Join(riskNames(s.Task.Risks), ", ")
}

func riskNames(risks []catalog.Risk) []string {
	var names []string
	for _, risk := range risks {
		names = append(names, string(risk))
	}
	return names
}

func chosenModel(s situation) string {
	in := s.Placement.ChosenIn
	mayLower := in == hook.InCall && s.Settings.LowerChosen && s.to <= s.from
	switch {
	case in == "", mayLower:
		return ""
	case in == hook.Unseen:
		return "the agent's definition was not found, and it may choose a model"
	default:
		return "the model was chosen in " + string(in)
	}
}

func unusableTarget(s situation) string {
	if s.Placement.Fixed != "" || s.to == s.from {
		return s.Placement.Fixed
	}
	_, ok := s.target()
	return when(!ok && s.from != catalog.NoTier, "no "+s.to.String()+" model is available to this client and account")
}

func unknownModel(s situation) string {
	return when(s.from == catalog.NoTier, `the current model is unknown; "models" in config.json can give it a tier`)
}

func unreadableTask(s situation) string {
	switch s.Task.Unreadable {
	case "":
		return ""
	case classify.Language:
		return "the task is in neither English nor Portuguese"
	case classify.Pointer:
		return "the task only points to another file"
	}
	return "the task is " + string(s.Task.Unreadable)
}

func moveUp(s situation) string {
	if s.from == catalog.NoTier || s.Task.Class.Tier() <= s.from || s.wanted > s.from {
		return ""
	}
	if s.Settings.Upshift {
		return "not confident that a dearer model is needed"
	}
	return `the task may need a dearer model, and "route.upshift" is off`
}

func unreadablePolicy(s situation) string {
	return when(s.PolicyFault != nil, "the project's policy cannot be read, and it may set a floor")
}

func underFloor(s situation) string {
	return when(s.from != catalog.NoTier && s.wanted < s.floor || s.lifts(), "the floor is "+s.floor.String())
}
