package opencode

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/harness/internal/efforts"
	"downshift/pkg/harness/internal/usage"
	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// readSpawn reads a child's first message as the call that starts it: the task tool itself takes no model. The
// child's id serves as the call's, because every later event has it too.
func readSpawn(f *wire.Fields, e *hook.Event, task rawjson.Object) {
	input := e.Payload.Get("input").Object()
	agent, model := f.Text(input, "agent"), f.Text(f.Object(input, "model"), "modelID")
	description, byTool := strings.CutSuffix(f.Text(task, "title"), " (@"+agent+" subagent)")
	if !byTool { // another plugin has made this session, and chosen its model
		e.Kind = hook.Other
		return
	}
	var prompt []string
	for part := range e.Payload.Get("output").Object().Get("parts").Elements() {
		if p := part.Object(); p.Get("type").Text() == "text" && !p.Get("synthetic").True() {
			prompt = append(prompt, f.Text(p, "text"))
		}
	}
	e.Kind, e.Tool = hook.BeforeTool, hook.Tool{Name: "task", Reach: hook.Agents}
	e.Call = e.Agent
	e.Effort = efforts.Level(f.Text(input, "variant"))
	e.Spawn = &hook.Spawn{Description: description, Prompt: strings.Join(prompt, "\n"), Agent: hook.CustomAgent, Type: agent}
	if task.Get("native").True() {
		e.Spawn.Agent = agent
	}
	facts := e.Payload.Get(FactsKey).Object()
	e.Spawn.Watchable = facts.Get("watches").True()
	for name := range facts.Get("failures").Elements() {
		e.Spawn.Failures = append(e.Spawn.Failures, name.Text())
	}
	effort := e.Effort
	e.Spawn.Placement = func() hook.Placement {
		p := hook.Placement{Model: model, Effort: efforts.Level(task.Get("effort").Text())}
		p.Targets = targetsIn(task.Get("models"), model, effort)
		if task.Get("pinned").True() {
			p.ChosenIn = hook.InAgentFile
		} else if task.Get("pinned").Absent() {
			p.ChosenIn = hook.Unseen
		}
		return p
	}
}

// offeredModel is one that the provider offers, with the client's prices.
type offeredModel struct {
	hook.Target
	price    catalog.Price
	released string
	usable   bool
}

// targetsIn returns the models that can do the work. A provider lists many generations, and
// some list many makers, so the first of a tier should be the same maker's newest.
func targetsIn(list rawjson.Value, current string, effort catalog.Effort) (targets []hook.Target) {
	var models []offeredModel
	var from offeredModel
	for value := range list.Elements() {
		m := modelOf(value.Object(), effort)
		models = append(models, m)
		if m.Name == current {
			from = m
		}
	}
	models = slices.DeleteFunc(models, func(m offeredModel) bool { return !m.usable })
	otherMaker := func(m offeredModel) int {
		if maker, _, _ := strings.Cut(current, "-"); strings.HasPrefix(m.Name, maker) {
			return 0
		}
		return 1
	}
	slices.SortFunc(models, func(a, b offeredModel) int {
		return cmp.Or(
			otherMaker(a)-otherMaker(b),
			cmp.Compare(b.released, a.released),
			cmp.Compare(a.price.Output, b.price.Output),
			cmp.Compare(a.Name, b.Name),
		)
	})
	for _, m := range models {
		// The client shows a price that it does not know as zero.
		m.NoSaving = m.price.Input <= 0 || m.price.Output <= 0 || !m.price.CheaperThan(from.price)
		targets = append(targets, m.Target)
	}
	return targets
}

func modelOf(o rawjson.Object, parent catalog.Effort) offeredModel {
	price := func(key string) float64 {
		amount, _ := strconv.ParseFloat(string(o.Get(key)), 64)
		return amount
	}
	input := price("input")
	m := offeredModel{
		Target: hook.Target{Name: o.Get("id").Text(), Efforts: []catalog.Effort{}},
		// Without a price for the cache, its tokens cost as much as any other input.
		price: catalog.Price{
			Input: input, Output: price("output"), CacheRead: cmp.Or(price("cacheRead"), input), CacheWrite5m: cmp.Or(price("cacheWrite"), input),
		},
		released: o.Get("released").Text(),
		usable:   o.Get("tools").True() && cmp.Or(o.Get("status").Text(), "active") == "active",
	}
	for variant := range o.Get("variants").Elements() {
		// Some models have only "high" and "max", which turn thinking on. No variant at all is then nearer the parent.
		effort, _ := catalog.ParseEffort(variant.Text())
		isEffort := effort != catalog.NoEffort && effort.String() == variant.Text()
		if isEffort && effort <= cmp.Or(parent, catalog.Medium) {
			m.Efforts = append(m.Efforts, effort)
		}
	}
	slices.Sort(m.Efforts)
	return m
}

// readStarted takes the child's model from the plugin: after a move, the task's metadata still names the old one.
func readStarted(e *hook.Event) {
	e.Spawn = &hook.Spawn{Agent: hook.CustomAgent}
	e.Spawn.Started.Model = e.Payload.Get(FactsKey).Object().Get("childModel").Text()
	e.Spawn.Started.Child = e.Payload.Get("output").Object().Get("metadata").Object().Get("sessionId").Text()
	e.Call = e.Spawn.Started.Child
}

// spendingOf adds up a session's replies. The client counts cached tokens apart from the input, and
// reasoning apart from the output.
func spendingOf(child string, replies rawjson.Value) iter.Seq[hook.Spending] {
	return func(yield func(hook.Spending) bool) {
		prices := routing.UserCatalog()
		var tally usage.Tally
		for reply := range replies.Elements() {
			tokens := reply.Object().Get("tokens").Object()
			cache := tokens.Get("cache").Object()
			u := catalog.Usage{
				Model: reply.Object().Get("modelID").Text(), Requests: 1,
				Input: usage.Count(tokens, "input"), Output: usage.Count(tokens, "output") + usage.Count(tokens, "reasoning"),
				CacheRead: usage.Count(cache, "read"), CacheWrite5m: usage.Count(cache, "write"),
			}
			prompt := u.Input + u.CacheRead + u.CacheWrite5m
			// The client lists fast mode as a model of its own, with "-fast" after the id. Some real ids end so too.
			standard, named := strings.CutSuffix(u.Model, "-fast")
			_, hasOwnPrice := prices.Price(u.Model)
			if price, _ := prices.Price(standard); named && !hasOwnPrice && price.FastFactor != 0 {
				u.Model = standard
				u.Fast = true
			}
			if prompt+u.Output > 0 { // the client also lists a command that the user ran as a reply, with no tokens
				tally.Add("", prices.MarkLong(u))
			}
		}
		yield(hook.Spending{Main: child == "", Child: child, Call: child, Models: tally.Sum()})
	}
}
