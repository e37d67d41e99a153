package tally

import (
	"cmp"

	"downshift/cmd/ds-stats/internal/export"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

// nameLimit bounds what is remembered of a log that is full of different names. Later ones become export.Other.
const nameLimit = 1000

// A modelID stands for a model's name.
type modelID uint16

const (
	noModel modelID = iota
	otherModel
)

type model struct {
	name   string
	price  catalog.Price
	priced bool
	// subagents and main sum up the model's use by those agents.
	subagents, main export.Model
}

// models numbers the log's model names, and asks the catalog about each only once.
type models struct {
	catalog  catalog.Catalog
	ids      map[string]modelID
	list     []model
	verdicts map[[3]modelID]bool // the results of honoured
	// usedSecondHand is set once a figure rests on a price that does not come from the vendor.
	usedSecondHand bool
}

func newModels(c catalog.Catalog) *models {
	return &models{
		catalog:  c,
		ids:      map[string]modelID{"": noModel, eventlog.OtherModel: otherModel},
		list:     []model{noModel: {name: export.Other}, otherModel: {name: export.Other}},
		verdicts: map[[3]modelID]bool{},
	}
}

func (m *models) id(name string) modelID {
	if id, ok := m.ids[name]; ok {
		return id
	}
	if len(m.list) >= nameLimit || eventlog.ModelName(name) != name {
		return otherModel
	}
	price, priced := m.catalog.Price(name)
	m.ids[name] = modelID(len(m.list))
	m.list = append(m.list, model{name: cmp.Or(catalog.Canonical(name), export.Other), price: price, priced: priced})
	return m.ids[name]
}

func (m *models) honoured(from, to, ran modelID) bool {
	key := [3]modelID{from, to, ran}
	verdict, ok := m.verdicts[key]
	if !ok {
		verdict = m.catalog.Honoured(m.list[from].name, m.list[to].name, m.list[ran].name)
		if len(m.verdicts) < nameLimit {
			m.verdicts[key] = verdict
		}
	}
	return verdict
}

// charge adds usage to one of the model's totals, and returns its cost.
func (m *model) charge(total *export.Model, u catalog.Usage) float64 {
	total.Requests += u.Requests
	total.Input += u.Input
	total.Output += u.Output
	total.CacheRead += u.CacheRead
	total.CacheWrite5m += u.CacheWrite5m
	total.CacheWrite1h += u.CacheWrite1h
	total.Searches += u.Searches
	if !m.priced {
		total.Unpriced += max(1, u.Requests)
		return 0
	}
	cost := m.price.Cost(u)
	total.Cost += cost
	return cost
}

// sum adds up an amount for each usage, and charges no model. It gives no sum if a price is missing.
func (m *models) sum(usages []catalog.Usage, amount func(catalog.Price, catalog.Usage) float64) (usd float64, priced bool) {
	for _, u := range usages {
		id := m.id(u.Model)
		used := &m.list[id]
		if !used.priced {
			return 0, false
		}
		m.usedSecondHand = m.usedSecondHand || used.price.SecondHand
		usd += amount(used.price, u)
	}
	return usd, true
}

func (m *models) totals(into export.Models) {
	for _, each := range m.list {
		used := each.subagents.Cost+each.main.Cost > 0
		m.usedSecondHand = m.usedSecondHand || used && each.price.SecondHand
		if each.subagents != (export.Model{}) {
			into.Subagents[each.name] = export.Plus(into.Subagents[each.name], each.subagents)
		}
		if each.main != (export.Model{}) {
			into.Main[each.name] = export.Plus(into.Main[each.name], each.main)
		}
	}
}
