package bill

import (
	"cmp"
	"slices"

	"downshift/pkg/history"
)

// The groupings of rows.
const (
	ByDay     = "day"
	byProject = "project"
	BySession = "session"
	byModel   = "model"
	byAgent   = "agent"
)

// Groupings lists the values of --by.
func Groupings() []string { return []string{ByDay, byProject, BySession, byModel, byAgent} }

// Row is the part of a bill that has one name.
type Row struct {
	Name string `json:"name"`
	// Project is set for a session.
	Project string `json:"project,omitempty"`
	Part
	// SubagentsUSD is the subagents' share of the cost.
	SubagentsUSD float64 `json:"subagents_usd"`
}

// A place is a request with all that it may be grouped by.
type place struct {
	request    history.Request
	session    *history.Session
	main       bool
	day, agent string
}

func (p place) name(by string) string {
	switch by {
	case ByDay:
		return p.day
	case byProject:
		return p.session.Project
	case BySession:
		return p.session.ID
	case byModel:
		return p.request.Model
	}
	return p.agent
}

type table struct {
	by   string
	rows map[string]*Row
}

func newTable(by string) *table { return &table{by, map[string]*Row{}} }

func (t *table) add(at place, usd float64) {
	name := cmp.Or(at.name(t.by), "unknown")
	row := t.rows[name]
	if row == nil {
		row = &Row{Name: name}
		if t.by == BySession {
			row.Project = at.session.Project
		}
		t.rows[name] = row
	}
	row.add(at.request, usd)
	if !at.main {
		row.SubagentsUSD += usd
	}
}

// sorted returns days in their order, and other rows with the costliest first.
func (t *table) sorted() (rows []Row) {
	for _, row := range t.rows {
		rows = append(rows, *row)
	}
	slices.SortFunc(rows, func(a, b Row) int {
		if t.by == ByDay || a.CostUSD == b.CostUSD {
			return cmp.Compare(a.Name, b.Name)
		}
		return cmp.Compare(b.CostUSD, a.CostUSD)
	})
	return rows
}
