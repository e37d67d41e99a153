package route

import (
	"cmp"
	"fmt"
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
	// Holds is false where a floor or a rule set the target, and did not forbid a move.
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
	{"R4", tierPassedOver, false},
	{"R5", riskyTask, true},
	{"R6", unknownModel, true},
	{"R7", unreadableTask, true},
	{"R8", moveUp, true},
	{"R9", unreadablePolicy, true},
	{"R9", underFloor, false},
	{"R10", unseenAgent, true},
}

// ruleGuardrails are those that still count when a rule of the user's sets the tier.
var ruleGuardrails = [...]guardrail{
	{"R4", unusableTarget, true},
	{"R4", tierPassedOver, false},
	{"R6", unknownModel, true},
	{"R9", unreadablePolicy, true},
	{"R9", underFloor, false},
	{"R10", unseenAgent, true},
	{"R11", usersRule, false},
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
	switch in := s.Placement.ChosenIn; {
	case s.Task.NamesModel:
		return "the task asks for a model by name, or not to be given a lesser one"
	case in == "", in == hook.Unseen, s.mayLowerChosen():
		return ""
	case s.Placement.Inherits:
		return `the agent's file says "inherit", and "route.lower_inherit" is off`
	default:
		return "the model was chosen in " + string(in)
	}
}

func (s situation) mayLowerChosen() bool {
	inCall := s.Placement.ChosenIn == hook.InCall && s.Settings.LowerChosen
	inherited := s.Placement.Inherits && s.Settings.LowerInherit
	return (inCall || inherited) && s.to <= s.from
}

// unseenAgent keeps an agent without a file on its model. The mod sees such an agent start on its parent's model, and
// route.lower_inherit may then move it. An agent that is pinned to that very model looks the same.
func unseenAgent(s situation) string {
	switch {
	case s.Placement.ChosenIn != hook.Unseen, s.mayLowerChosen(), s.rule > 0 && s.from != catalog.NoTier:
		return ""
	case s.Placement.Inherits:
		return `the agent's file was not found, and "route.lower_inherit" is off`
	}
	return "the agent's file was not found, and it may choose a model"
}

func usersRule(s situation) string {
	return fmt.Sprintf("rule %d in \"route.rules\" says %s", s.rule, cmp.Or(s.Settings.Rules[s.rule-1].Tier.String(), "keep"))
}

const (
	// mostFailures is the number of failed requests after which a target is not used again in a session.
	mostFailures = 2
	// A task needs a token for every few bytes of its text, and room for the agent's instructions, tools and work.
	bytesPerToken = 3
	workingRoom   = 60_000
)

// unusableTarget says why the subagent cannot be put on the tier s.to. The client's package has already left out of
// Placement.Targets what the client would not run. In Claude Code that is:
//   - a model that availableModels leaves out, or whose family is in deniedModels;
//   - on Bedrock, Vertex and Foundry, an alias that no ANTHROPIC_DEFAULT_*_MODEL variable maps;
//   - a model that a deny or ask rule names, such as Agent(model:haiku).
//
// An alias that such a variable maps to a model of another tier counts for that tier.
//
// Placement.Fixed is set where no move is possible: under CLAUDE_CODE_SUBAGENT_MODEL_FORCE, for a fork, a teammate or a
// remote agent, and under a deny or ask rule on the call's own model or on its effort.
//
// A move down must also be cheaper, and cost no more in any kind of token, at the standard built-in prices or the user's.
func unusableTarget(s situation) string {
	if s.Placement.Fixed != "" || s.to == s.from || s.from == catalog.NoTier {
		return s.Placement.Fixed
	}
	t, ok := s.target()
	failures := slices.DeleteFunc(slices.Clone(s.Failures), func(name string) bool { return name != t.Name })
	switch {
	case !ok && len(s.offered(s.to)) > 0:
		return s.noneCheaper(s.to)
	case !ok:
		return "no " + s.to.String() + " model is available to this client and account"
	case len(failures) >= mostFailures:
		return fmt.Sprintf("%d requests to %s have failed in this session", len(failures), t.Name)
	case int64(len(s.Text)/bytesPerToken+workingRoom) > s.Settings.Catalog.Window(cmp.Or(t.Model, t.Name)):
		return "the task may not fit the context window of " + t.Name
	}
	return ""
}

func tierPassedOver(s situation) string {
	asked := max(s.wanted, s.floor)
	return when(s.to > asked, s.noneCheaper(asked))
}

func (s situation) noneCheaper(tier catalog.Tier) string {
	return "no " + tier.String() + " model on offer is cheaper than " + s.Placement.Model + " without costing more in some kind of token"
}

// unknownModel leaves it to unseenAgent to say that a model is unknown for want of a file.
func unknownModel(s situation) string {
	lacksFile := s.Placement.ChosenIn == hook.Unseen && s.Placement.Model == ""
	return when(s.from == catalog.NoTier && !lacksFile, `the current model is unknown; "models" in config.json can give it a tier`)
}

func unreadableTask(s situation) string {
	switch s.Task.Unreadable {
	case "":
		return ""
	case classify.Language:
		return "the task, or a clause of it, is in neither English nor Portuguese"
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
		return "not confident that a stronger model is needed"
	}
	return `the task may need a stronger model, and "route.upshift" is off`
}

func unreadablePolicy(s situation) string {
	return when(s.PolicyFault != nil, "the project's policy cannot be read, and it may set a floor")
}

func underFloor(s situation) string {
	return when(s.from != catalog.NoTier && s.wanted < s.floor || s.lifts(), "the floor is "+s.floor.String())
}
