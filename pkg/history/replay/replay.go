// Package replay reads a history for a report: "ds-stats bill", and the "replay" of each tool.
//
// Give a command the [Flags], turn them into a Query with [QueryOf], and call [Read].
package replay

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"downshift/pkg/catalog"
	"downshift/pkg/history"
	"downshift/pkg/smallfile"
)

// Query says which part of a history to read, and how to price it.
type Query struct {
	// Dir is "" for the client's own folder.
	Dir string
	// Since and Until bound the requests. Until is exclusive, and a zero time is no bound.
	Since, Until time.Time
	Prices       *Prices
	// Progress, if set, is called after each session.
	Progress func(done, total int)
}

// Summary is what every report on a history says. A tool's replay embeds it in its own JSON.
type Summary struct {
	Transcripts int `json:"transcripts"`
	// BillUSD is the cost of every request that has a price, and UnpricedModels counts the others by model.
	BillUSD        float64         `json:"bill_usd"`
	UnpricedModels map[string]int  `json:"unpriced_models"`
	PricesAsOf     string          `json:"prices_as_of"`
	Skipped        history.Skipped `json:"skipped"`
}

// Share returns an amount as a part of the whole bill, or 0 when there is no bill.
func (s Summary) Share(usd float64) float64 {
	if s.BillUSD == 0 {
		return 0
	}
	return usd / s.BillUSD
}

// Notes returns a line for each thing that the figures leave out.
func (s Summary) Notes() (notes []string) {
	for _, model := range slices.Sorted(maps.Keys(s.UnpricedModels)) {
		notes = append(notes, fmt.Sprintf("Left out: %d requests to %q, which has no price; try --as opus.", s.UnpricedModels[model], model))
	}
	if k := s.Skipped; k != (history.Skipped{}) {
		notes = append(notes, fmt.Sprintf("Skipped lines: %d damaged, %d too long, %d of unknown type. Unreadable files: %d.",
			k.TornLines, k.HugeLines, k.UnknownLines, k.Files))
	}
	return notes
}

// Read calls visit with each session, in turn, and forgets it afterwards. The requests that count are marked.
func Read(source history.Source, q Query, visit func(*history.Session)) (Summary, error) {
	summary := Summary{UnpricedModels: map[string]int{}, PricesAsOf: catalog.PricesAsOf}
	dir, err := filepath.EvalSymlinks(cmp.Or(q.Dir, source.Dir()))
	switch {
	case smallfile.Missing(err) && q.Dir != "":
		return summary, fmt.Errorf("%s does not exist; name a folder of transcripts, such as %s", q.Dir, source.Dir())
	case smallfile.Missing(err) || q.Dir+source.Dir() == "":
		return summary, nil
	case err != nil:
		return summary, err
	}
	// Older sessions are read too, because a fork in the period goes on from its parent's total.
	paths, skipped := source.Find(dir, q.Since.AddDate(0, -1, 0))
	summary.Skipped = skipped

	// Little stays in memory, so Go would otherwise collect garbage very often.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	// Half of the cores read ahead. The others are left for visit, and for the replays that a bill runs side by side.
	readers := make([]chan *history.Session, max(1, runtime.NumCPU()/2))
	for first := range readers {
		readers[first] = make(chan *history.Session, 2)
		go func() {
			for i := first; i < len(paths); i += len(readers) {
				readers[first] <- source.Read(paths[i])
			}
		}()
	}
	ledger := history.Ledger{Since: q.Since, Until: q.Until}
	for i := range paths {
		s := <-readers[i%len(readers)]
		ledger.Admit(s)
		summary.add(s, q.Prices)
		visit(s)
		if q.Progress != nil {
			q.Progress(i+1, len(paths))
		}
	}
	return summary, nil
}

func (s *Summary) add(session *history.Session, prices *Prices) {
	s.Transcripts += session.Files
	s.Skipped.Add(session.Skipped)
	for _, agent := range session.Agents() {
		for r := range agent.Counted() {
			cost, priced := prices.Cost(r, "")
			s.BillUSD += cost
			if !priced {
				s.UnpricedModels[r.Model]++
			}
		}
	}
}

// Prices prices requests. It is for one goroutine.
type Prices struct {
	Catalog catalog.Catalog
	// As, if set, is the model as which every request is priced.
	As    string
	known map[string]*catalog.Price
}

// Of returns the price of a model, or nil.
func (p *Prices) Of(model string) *catalog.Price {
	if p.known == nil {
		p.known = map[string]*catalog.Price{}
	}
	if _, asked := p.known[model]; !asked {
		p.known[model] = nil
		if price, ok := p.Catalog.Price(model); ok {
			p.known[model] = &price
		}
	}
	return p.known[model]
}

// Cost returns what a request cost, or with a model what it would have cost on that one.
func (p *Prices) Cost(r history.Request, model string) (usd float64, priced bool) {
	price := p.Of(cmp.Or(model, p.As, r.Model))
	if price == nil {
		return 0, false
	}
	r.Long = r.Requests == 1 && price.IsLong(r.Prompt())
	return price.Cost(r.Usage), true
}
