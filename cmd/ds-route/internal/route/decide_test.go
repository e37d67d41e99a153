package route

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/hook"
)

const small, mid, frontier = catalog.Small, catalog.Mid, catalog.Frontier

var (
	lookup     = classify.Result{Class: catalog.ClassTrivial, Enough: small, Needs: small}
	smallOrMid = classify.Result{Class: catalog.ClassSimple, Enough: mid, Needs: small}
	doubtful   = classify.Result{Class: catalog.ClassMedium, Enough: frontier, Needs: small}
	ordinary   = classify.Result{Class: catalog.ClassMedium, Enough: mid, Needs: mid}
	design     = classify.Result{Class: catalog.ClassComplex, Enough: frontier, Needs: frontier}
	maybeHard  = classify.Result{Class: catalog.ClassComplex, Enough: frontier, Needs: mid}
	payment    = classify.Result{Class: catalog.ClassSimple, Enough: small, Needs: small, Risks: []catalog.Risk{catalog.RiskPayments}}
	pointer    = classify.Result{Enough: frontier, Needs: small, Unreadable: classify.Pointer}
)

type change = func(*Input)

func parent(model string) change {
	return func(in *Input) { in.Parent, in.Placement.Model = model, model }
}

func chosen(model string, by hook.Chooser) change {
	return func(in *Input) { in.Placement.Model, in.Placement.ChosenIn = model, by }
}

func floor(tier catalog.Tier) change { return func(in *Input) { in.Floors.All = tier } }
func upshift(in *Input)              { in.Settings.Upshift = true }
func lowerChosen(in *Input)          { in.Settings.LowerChosen = true }
func fixed(in *Input)                { in.Placement.Fixed = "it is a fork" }
func noHaiku(in *Input)              { in.Placement.Targets = in.Placement.Targets[1:] }
func lowEffort(in *Input)            { in.ParentEffort = catalog.Low }

func input(task classify.Result, changes ...change) Input {
	in := Input{Task: task, Parent: "opus", ParentEffort: catalog.High, Placement: hook.Placement{
		Model: "opus", Targets: []hook.Target{{Name: "haiku"}, {Name: "sonnet"}, {Name: "opus"}},
	}}
	for _, c := range changes {
		c(&in)
	}
	return in
}

func summary(d Decision) string {
	words := []string{d.Verdict()}
	if d.Move != nil {
		words = append(words, d.Move.Model, d.Move.Effort.String())
	}
	for _, hit := range d.Hits {
		words = append(words, hit.Code)
	}
	if d.Demanded {
		words = append(words, "demanded")
	}
	return strings.Join(words, " ")
}

func TestTargetsThatTheHarnessDescribes(t *testing.T) {
	noSaving := func(in *Input) { in.Placement.Targets[0].NoSaving, in.Placement.Targets[1].NoSaving = true, true }
	efforts := func(offered ...catalog.Effort) change {
		return func(in *Input) { in.Placement.Targets[1].Efforts = append([]catalog.Effort{}, offered...) }
	}
	for want, in := range map[string]Input{
		"hold R4":                      input(lookup, noSaving),
		"up sonnet medium R9 demanded": input(lookup, noSaving, chosen("haiku", hook.InCall), floor(mid)),
		"down sonnet low":              input(ordinary, efforts(catalog.Low, catalog.High)),
		"down sonnet high":             input(ordinary, efforts(catalog.High, catalog.Max)),
		"down sonnet ":                 input(ordinary, efforts()),
	} {
		if got := summary(Decide(in)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestDecide(t *testing.T) {
	byRisk := func(in *Input) { in.Floors.ByRisk = map[catalog.Risk]catalog.Tier{catalog.RiskPayments: frontier} }
	byClass := func(in *Input) { in.Floors.ByClass = map[catalog.Class]catalog.Tier{catalog.ClassSimple: frontier} }
	for name, c := range map[string]struct {
		in   Input
		want string
	}{
		"a lookup":                   {input(lookup), "down haiku low"},
		"an ordinary change":         {input(ordinary), "down sonnet medium"},
		"small or mid":               {input(smallOrMid), "down sonnet medium"},
		"a parent on low effort":     {input(ordinary, lowEffort), "down sonnet low"},
		"a call for low effort":      {input(ordinary, func(in *Input) { in.Placement.Effort = catalog.Low }), "down sonnet low"},
		"a parent with no effort":    {input(ordinary, func(in *Input) { in.ParentEffort = catalog.NoEffort }), "down sonnet medium"},
		"a lookup under sonnet":      {input(lookup, parent("sonnet")), "down haiku low"},
		"already right":              {input(ordinary, parent("sonnet")), "hold"},
		"unsure":                     {input(doubtful), "hold R1"},
		"small or mid under sonnet":  {input(smallOrMid, parent("sonnet")), "hold R1"},
		"complex":                    {input(design), "hold R2"},
		"chosen in the call":         {input(lookup, chosen("opus", hook.InCall)), "hold R3"},
		"the setting lowers it":      {input(lookup, chosen("opus", hook.InCall), lowerChosen), "down haiku low"},
		"but not a file's choice":    {input(lookup, chosen("opus", hook.InAgentFile), lowerChosen), "hold R3"},
		"and raises no choice":       {input(design, chosen("haiku", hook.InCall), lowerChosen, upshift), "hold R3"},
		"no such target":             {input(lookup, noHaiku), "hold R4"},
		"a spawn that ignores it":    {input(lookup, fixed), "hold R4"},
		"haiku mapped to opus":       {input(lookup, func(in *Input) { in.Placement.Targets[0].Model = "claude-opus-5-6" }), "hold R4"},
		"haiku mapped to a stranger": {input(lookup, func(in *Input) { in.Placement.Targets[0].Model = "tiny-1" }), "down haiku low"},
		"risky":                      {input(payment), "hold R5"},
		"an unknown model":           {input(lookup, parent("mystery-1")), "hold R6"},
		"unreadable":                 {input(pointer), "hold R7"},
		"no move up unasked":         {input(design, parent("sonnet")), "hold R2 R8"},
		"up when opted in":           {input(design, parent("sonnet"), upshift), "up opus high"},
		"not up when unsure":         {input(maybeHard, parent("sonnet"), upshift), "hold R2 R8"},
		"raised to the floor":        {input(lookup, floor(mid)), "down sonnet medium R9"},
		"the floor is where it is":   {input(lookup, floor(frontier)), "hold R9"},
		"the floor's model suffices": {input(lookup, floor(mid), noHaiku), "down sonnet medium R9"},
		"the user's own floor":       {input(lookup, floor(small), func(in *Input) { in.Settings.MinTier = mid }), "down sonnet medium R9"},
		"a floor by class":           {input(smallOrMid, byClass), "hold R9"},
		"another class's floor":      {input(lookup, byClass), "down haiku low"},
		"lifted past a choice":       {input(lookup, floor(mid), chosen("haiku", hook.InAgentFile)), "up sonnet medium R9 demanded"},
		"lifted by risk":             {input(payment, byRisk, chosen("haiku", hook.InCall)), "up opus high R9 demanded"},
		"lifted though unreadable":   {input(pointer, floor(mid), chosen("haiku", hook.InCall)), "up sonnet medium R9 demanded"},
		"lifted only to the parent": {
			input(lookup, floor(frontier), parent("sonnet"), chosen("haiku", hook.InCall)), "up sonnet medium R9 demanded",
		},
		"never above the parent":   {input(ordinary, floor(frontier), parent("sonnet")), "hold"},
		"a lift that is ignored":   {input(lookup, floor(mid), chosen("haiku", hook.InEnvironment), fixed), "hold R4 R9"},
		"no lift from the unknown": {input(lookup, floor(mid), chosen("mystery-1", hook.InAgentFile)), "hold R3 R6"},
		"an unreadable policy":     {input(lookup, func(in *Input) { in.PolicyFault = errors.New("bad") }), "hold R9"},
	} {
		if got := summary(Decide(c.in)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// TestDecideInEveryCombination checks what must hold whatever else is set.
func TestDecideInEveryCombination(t *testing.T) {
	changes := []change{
		parent("sonnet"), parent("haiku"), chosen("haiku", hook.InCall), chosen("opus", hook.InAgentFile),
		floor(mid), floor(frontier), upshift, lowerChosen, fixed, noHaiku, lowEffort,
	}
	for _, task := range []classify.Result{lookup, smallOrMid, doubtful, ordinary, design, maybeHard, payment, pointer} {
		for set := range 1 << len(changes) {
			in := input(task)
			for i, c := range changes {
				if set>>i&1 == 1 {
					c(&in)
				}
			}
			d := Decide(in)
			if problem := broken(in, d); problem != "" {
				t.Fatalf("%s: %+v gave %s", problem, in, summary(d))
			}
		}
	}
}

func broken(in Input, d Decision) string {
	parent := routing.Settings{}.Catalog.Tier(in.Parent)
	switch {
	case d.To < min(in.Floors.All, parent) && in.Placement.Fixed == "":
		return "left under the floor"
	case d.Move == nil:
		return ""
	case in.Placement.Fixed != "":
		return "moved a spawn that ignores it"
	case d.Move.Effort > in.ParentEffort:
		return "raised the effort"
	case d.To < d.From && (d.To < in.Task.Enough || in.Task.Risks != nil):
		return "moved too low"
	case d.To > d.From && !in.Settings.Upshift && d.To != min(in.Floors.All, parent):
		return "moved up unasked"
	}
	return ""
}

func TestControlGroup(t *testing.T) {
	count := func(share float64) (n int) {
		for i := range 20_000 {
			if InControl(share, "session", fmt.Sprintf("toolu_%04d", i)) {
				n++
			}
		}
		return n
	}
	if none, tenth, all := count(0), count(0.1), count(1); none != 0 || tenth < 1850 || tenth > 2150 || all != 20_000 {
		t.Errorf("of 20,000 spawns: %d, %d and %d", none, tenth, all)
	}
}

func TestAMoveDownSkipsADearerModel(t *testing.T) {
	in := input(ordinary)
	in.Placement.Model = "gpt-6.2-sol"
	in.Placement.Targets = []hook.Target{{Name: "gpt-5.6-terra"}, {Name: "gpt-6.1-terra"}}
	if move := Decide(in).Move; move == nil || move.Model != "gpt-6.1-terra" {
		t.Errorf("got %+v", move)
	}
}

func TestRulesAndReach(t *testing.T) {
	task := func(in *Input) { in.Agent, in.Text = "reviewer", "Write the release notes" }
	mine := func(rules ...routing.Rule) change { return func(in *Input) { in.Settings.Rules = rules } }
	projects := func(rules ...routing.Rule) change { return func(in *Input) { in.Floors.Rules = rules } }
	to := func(tier catalog.Tier) routing.Rule { return routing.Rule{Agent: "Reviewer", Tier: tier} }
	const keep = catalog.NoTier
	lowerInherit := func(in *Input) { in.Settings.LowerInherit = true }
	inherits := func(by hook.Chooser) change {
		return func(in *Input) { in.Placement.ChosenIn, in.Placement.Inherits = by, true }
	}
	failed := func(models ...string) change { return func(in *Input) { in.Failures = models } }
	long := func(in *Input) { in.Text = strings.Repeat("x", 500_000) }
	wide := func(in *Input) { in.Placement.Targets[0].Model = "claude-haiku-5-5[1m]" }
	for name, c := range map[string]struct {
		in   Input
		want string
	}{
		"a rule beats the classifier":    {input(design, task, mine(to(small))), "down haiku low R11 demanded"},
		"and a choice":                   {input(payment, task, chosen("opus", hook.InCall), mine(to(mid))), "down sonnet medium R11 demanded"},
		"it can raise":                   {input(lookup, task, parent("haiku"), mine(to(frontier))), "up opus high R11 demanded"},
		"keep":                           {input(lookup, task, mine(to(keep), to(small))), "hold R11"},
		"another agent's rule":           {input(lookup, task, mine(routing.Rule{Agent: "Plan"})), "down haiku low"},
		"a floor beats a rule":           {input(lookup, task, floor(mid), mine(to(small))), "down sonnet medium R9 R11 demanded"},
		"a rule needs a target":          {input(lookup, task, noHaiku, mine(to(small))), "hold R4 R11"},
		"a project raises":               {input(lookup, task, projects(to(small), to(mid))), "down sonnet medium R9"},
		"a project keeps":                {input(lookup, task, projects(to(keep)), mine(to(small))), "hold R9 R11"},
		"a project cannot lower":         {input(design, task, projects(to(small))), "hold R2"},
		"nor raise past the parent":      {input(ordinary, task, parent("sonnet"), projects(to(frontier))), "hold"},
		"inherit":                        {input(lookup, inherits(hook.InAgentFile)), "hold R3"},
		"lower_inherit":                  {input(lookup, inherits(hook.InAgentFile), lowerInherit), "down haiku low"},
		"no file":                        {input(lookup, chosen("", hook.Unseen), lowerInherit), "hold R10"},
		"no file, the parent's model":    {input(lookup, inherits(hook.Unseen)), "hold R10"},
		"no file, lower_inherit":         {input(lookup, inherits(hook.Unseen), lowerInherit), "down haiku low"},
		"no file, another model":         {input(lookup, chosen("sonnet", hook.Unseen), lowerInherit), "hold R10"},
		"no file, a rule":                {input(lookup, task, chosen("sonnet", hook.Unseen), mine(to(small))), "down haiku low R11 demanded"},
		"one failure":                    {input(lookup, failed("haiku", "sonnet", "sonnet")), "down haiku low"},
		"two":                            {input(lookup, failed("haiku", "haiku")), "hold R4"},
		"too long for the window":        {input(lookup, long), "hold R4"},
		"not for a window that is known": {input(lookup, long, wide), "down haiku low"},
		"the task names a model":         {input(lookup, func(in *Input) { in.Task.NamesModel = true }), "hold R3"},
	} {
		if got := summary(Decide(c.in)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
