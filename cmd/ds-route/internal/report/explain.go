// Package report shows ds-route's decisions to people.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/route"
	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/claude"
)

// Question is a spawn as a person describes it.
type Question struct {
	Description, Prompt string
	Agent, Model        string // as the call names them
	Parent, Effort      string
	// Sealed makes Prompt the name of an encrypted task.
	Sealed bool
}

// Answer is a decision with all that led to it. Its JSON form is that of "explain --json".
type Answer struct {
	Class         string        `json:"class"`
	Confidence    float64       `json:"confidence"`
	Language      string        `json:"language"`
	Probabilities Probabilities `json:"probabilities"`
	SecondOpinion string        `json:"second_opinion"`
	Vetoed        bool          `json:"vetoed"`
	Signals       []Signal      `json:"signals"`
	Words         []Word        `json:"words"`
	Risks         []Risk        `json:"risks"`
	Floor         string        `json:"floor,omitempty"`
	Guardrails    []route.Hit   `json:"guardrails"`
	// Rules describes those that match: the user's first, and each of the project's.
	Rules []string `json:"rules,omitempty"`
	// PathFloors has the tier to which the subagent would go up before it changes a file, by the file's pattern.
	PathFloors map[string]string `json:"path_floors,omitempty"`
	// Ignored describes the keys in the settings and the policy that are not known.
	Ignored []string `json:"ignored,omitempty"`
	// Enabled is false when routing is turned off; the verdict is then what it would be otherwise.
	Enabled bool   `json:"enabled"`
	Verdict string `json:"verdict"`
	From    string `json:"from"`
	To      string `json:"to,omitempty"`
	Effort  string `json:"effort,omitempty"`

	sealed bool
	hedged bool // the spawn moves, but not as low as the tier of its class
}

// Probabilities are those of each tier being the cheapest that will do.
type Probabilities struct {
	Small    float64 `json:"small"`
	Mid      float64 `json:"mid"`
	Frontier float64 `json:"frontier"`
}

// Signal is a row of the signal table that matched.
type Signal struct {
	Name   string `json:"name"`
	Text   string `json:"text"`
	Class  string `json:"class"`
	Points int    `json:"points"`
}

// Word is a word or pair whose learned weight counted.
type Word struct {
	Text   string  `json:"text"`
	Tier   string  `json:"tier"`
	Weight float64 `json:"weight"`
}

// Risk is a kind of risk and the words that showed it.
type Risk struct {
	Risk     string   `json:"risk"`
	Evidence []string `json:"evidence"`
}

// Explain decides as the hook would in the current directory, outside the control group.
func Explain(q Question) (Answer, error) {
	if _, ok := catalog.ParseEffort(q.Effort); !ok {
		return Answer{}, fmt.Errorf("--effort %q is not a level; use low, medium, high, xhigh or max", q.Effort)
	}
	settings, err := route.Settings(".")
	if err != nil {
		return Answer{}, fmt.Errorf("%w; nothing is routed until this is fixed", err)
	}
	dir, err := os.Getwd()
	if err != nil {
		return Answer{}, err
	}
	event := claude.Spawn{
		Dir: dir, Parent: q.Parent, ParentEffort: q.Effort,
		Description: q.Description, Prompt: q.Prompt, Agent: q.Agent, Model: q.Model,
	}.Event()
	if q.Sealed {
		event.Spawn.Sealed = true
		event.Spawn.Description, event.Spawn.Prompt = q.Prompt, ""
	}
	x := classify.Explain(route.Task(event.Spawn))
	in := route.Gather(event, settings, x.Result)
	if in.PolicyFault != nil {
		return Answer{}, fmt.Errorf("%w; nothing in this project is routed until this is fixed", in.PolicyFault)
	}
	d := route.Decide(in)

	a := describe(x)
	a.sealed = q.Sealed
	a.Enabled = settings.Enabled
	a.Verdict = d.Verdict()
	a.From = in.Placement.Model
	a.Floor = d.Floor.String()
	a.Guardrails = append([]route.Hit{}, d.Hits...) // The JSON has [] for none, and never null.
	a.Rules = matchingRules(in)
	a.PathFloors = floorsAbove(d.To, in)
	a.Ignored = routing.Ignored(dir)
	if d.Move != nil {
		a.To, a.Effort = d.Move.Model, d.Move.Effort.String()
		a.hedged = !d.Demanded && d.To == x.Enough && x.Enough > x.Class.Tier()
	}
	return a, nil
}

func matchingRules(in route.Input) (texts []string) {
	matches := func(r routing.Rule) bool { return r.Matches(in.Agent, in.Text) }
	if i := slices.IndexFunc(in.Settings.Rules, matches); i >= 0 {
		texts = append(texts, "yours: "+ruleText(in.Settings.Rules[i]))
	}
	for _, rule := range in.Floors.Rules {
		if matches(rule) {
			texts = append(texts, "the project's, as a floor: "+ruleText(rule))
		}
	}
	return texts
}

func ruleText(r routing.Rule) string {
	text := cmp.Or(r.Tier.String(), "keep") + " for " + cmp.Or(r.Agent, "any agent")
	if r.Phrase != "" {
		text += fmt.Sprintf(" with %q in its task", r.Phrase)
	}
	return text
}

// floorsAbove returns the floors by path that would send up a subagent on a tier. None goes above its parent.
func floorsAbove(tier catalog.Tier, in route.Input) map[string]string {
	if tier == catalog.NoTier || in.Placement.Fixed != "" {
		return nil
	}
	floors := map[string]string{}
	project, user := in.Floors.ByPath, in.Settings.MinTierByPath
	for _, pattern := range slices.AppendSeq(slices.Collect(maps.Keys(project)), maps.Keys(user)) {
		if floor := min(max(project[pattern], user[pattern]), in.Settings.Catalog.Tier(in.Parent)); floor > tier {
			floors[pattern] = floor.String()
		}
	}
	return floors
}

func describe(x classify.Explanation) Answer {
	a := Answer{
		Class: x.Class.String(), Confidence: x.Confidence, Language: x.Language,
		Probabilities: Probabilities{x.Small, x.Mid, x.Frontier},
		SecondOpinion: x.SecondOpinion.String(), Vetoed: x.Vetoed,
		Signals: []Signal{}, Words: []Word{}, Risks: []Risk{},
	}
	for _, s := range x.Signals {
		a.Signals = append(a.Signals, Signal{s.Name, s.Text, s.Class.String(), s.Points})
	}
	for _, w := range x.Words {
		a.Words = append(a.Words, Word{w.Text, w.Tier.String(), w.Weight})
	}
	for _, risk := range x.Risks {
		r := Risk{Risk: string(risk), Evidence: []string{}}
		for _, e := range x.RiskEvidence {
			if e.Risk == risk {
				r.Evidence = append(r.Evidence, e.Text)
			}
		}
		a.Risks = append(a.Risks, r)
	}
	return a
}
