package classify

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/pkg/catalog"
)

// Explanation is a Result with the reasons for it.
type Explanation struct {
	Result
	// Language is "English" or "Portuguese", or empty when the task is in neither.
	Language string
	// Small, Mid and Frontier are the probabilities of the tiers. They are zero when the task is unreadable.
	Small, Mid, Frontier float64
	// SecondOpinion is the likeliest tier by naive Bayes.
	SecondOpinion catalog.Tier
	Signals       []SignalHit
	Words         []WordWeight
	RiskEvidence  []RiskEvidence
}

// SignalHit is a row of the signal table and the text that matched it.
type SignalHit struct {
	Name, Text string
	Class      catalog.Class
	Points     int
}

// WordWeight is one of the few words or pairs that counted most, and the tier that it speaks for.
type WordWeight struct {
	Text   string
	Tier   catalog.Tier
	Weight float64
}

// RiskEvidence is the text that points most clearly to a risk.
type RiskEvidence struct {
	Risk catalog.Risk
	Text string
}

// Explain returns what Classify does, and why.
func Explain(task Task) Explanation {
	c := Shipped()
	if task.Sealed {
		return Explanation{Result: c.Classify(task)}
	}
	r := c.Read(task)
	o := c.Weigh(r)
	e := Explanation{Result: o.Decide(c.Limits)}
	for _, risk := range e.Risks {
		k, where := slices.Index(risks[:], risk), r
		if r.risks[k].total == 0 {
			where = r.End
		}
		hit := where.risks[k].best
		e.RiskEvidence = append(e.RiskEvidence, RiskEvidence{risk, where.excerpt(hit.First, hit.Last)})
	}
	if e.Unreadable == "" || e.Unreadable == Pointer {
		e.Language = r.language()
	}
	if e.Unreadable != "" {
		return e
	}
	e.Small, e.Mid, e.Frontier = o.Tiers[small], o.Tiers[mid], o.Tiers[frontier]
	e.SecondOpinion = likeliest(o.Second)
	for _, hit := range r.signals {
		i, _ := hit.Entry.Signal()
		s := lexicon.Signals[i]
		e.Signals = append(e.Signals, SignalHit{s.Name, r.excerpt(hit.First, hit.Last), s.Class, s.Points})
	}
	e.Words = r.heaviest(c.Model)
	return e
}

// heaviest returns the terms that moved the tiers most. A weight is the term's share of the log odds.
func (r *Reading) heaviest(m model.Model) []WordWeight {
	const shown = 6
	var terms []model.Term
	var squares [model.Fields]float64
	learned := map[uint32]model.Weights{}
	for _, t := range r.Terms {
		_, seen := learned[t.Hash]
		if w, ok := m.Lookup(t.Hash); ok && !seen {
			terms = append(terms, t)
			learned[t.Hash] = w
			squares[t.Field] += w.Rarity * w.Rarity
		}
	}
	pulls := map[string][3]float64{} // how far each text moves the log odds of small, mid and frontier
	for _, t := range terms {
		first := int32(t.Last)
		if t.Pair {
			first--
		}
		w, text := learned[t.Hash], strings.ToLower(r.excerpt(first, int32(t.Last)))
		share, pull := w.Rarity/model.Length(squares[t.Field]), pulls[text]
		pulls[text] = [3]float64{0, pull[mid] + w.Scores[model.Mid]*share, pull[frontier] + w.Scores[model.Frontier]*share}
	}
	var all []WordWeight
	for text, pull := range pulls {
		if weight := slices.Max(pull[:]) - (pull[mid]+pull[frontier])/3; weight > 0 {
			all = append(all, WordWeight{text, likeliest(pull), weight})
		}
	}
	slices.SortFunc(all, func(a, b WordWeight) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Text, b.Text))
	})
	return all[:min(len(all), shown)]
}

// excerpt returns the text from one word to another as one short line that is safe to print.
func (r *Reading) excerpt(first, last int32) string {
	text := r.text[r.words[first].Start:r.words[last].End]
	text = strings.ToValidUTF8(text[:min(len(text), 80)], "")
	return strings.Join(strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) || c == ' ' }), " ")
}
