package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"downshift/cmd/ds-route/internal/model"
	"downshift/pkg/catalog"
)

// How the models are fitted.
const (
	epochs    = 10
	termRate  = 0.55
	factRate  = 0.02
	riskRate  = 2    // multiplies termRate for risk, whose words are seldom seen
	decay     = 0.18 // the share of its weights that a term loses in the first epoch
	riskyCost = 2    // how many false alarms one missed risk is worth
	smoothing = 0.5  // what naive Bayes adds to each count
)

// fit learns a model from some of the examples.
func (t *trainer) fit(examples []*example) model.Model {
	examples = slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !e.supported() })
	terms, positions := t.vocabulary(examples)
	rows := make([]row, len(examples))
	for i, e := range examples {
		rows[i] = t.row(e, terms, positions)
	}
	bayes(rows, terms)
	facts := regress(rows, terms)
	return encodeModel(terms, facts)
}

// row is an example as model.Model.Score sees it.
type row struct {
	*example
	cells []cell
}

// cell is one term of a row: its position in the vocabulary, and its TF-IDF value.
type cell struct {
	term  int32
	value float32
}

func (t *trainer) row(e *example, terms []model.Weights, positions []int32) row {
	var squares [model.Fields]float64
	for _, id := range e.terms {
		if at := positions[id] - 1; at >= 0 {
			squares[t.terms[id].Field] += terms[at].Rarity * terms[at].Rarity
		}
	}
	r := row{e, make([]cell, 0, len(e.terms))}
	for _, id := range e.terms {
		if at := positions[id] - 1; at >= 0 {
			r.cells = append(r.cells, cell{at, float32(terms[at].Rarity / model.Length(squares[t.terms[id].Field]))})
		}
	}
	return r
}

// bayes fits multinomial naive Bayes with equal priors.
func bayes(rows []row, terms []model.Weights) {
	counts := make([][3]float64, len(terms))
	var totals [3]float64
	for _, r := range rows {
		if r.closing {
			continue
		}
		for _, c := range r.cells {
			counts[c.term][r.tier-catalog.Small] += float64(c.value) * r.weight
			totals[r.tier-catalog.Small] += float64(c.value) * r.weight
		}
	}
	mean := (totals[0] + totals[1] + totals[2]) / 3
	for i, count := range counts {
		likelihood := func(tier int) float64 { return math.Log(count[tier]*mean/max(totals[tier], 1) + smoothing) }
		terms[i].Scores[model.BayesMid] = likelihood(1) - likelihood(0)
		terms[i].Scores[model.BayesFrontier] = likelihood(2) - likelihood(0)
	}
}

// regress fits the softmax over tiers and the logistic regression of risk by stochastic gradient descent with
// weight decay. It sets the terms' weights and returns those of the facts.
func regress(rows []row, terms []model.Weights) []model.Scores {
	facts := make([]model.Scores, len(rows[0].reading.Facts))
	random := rand.New(rand.NewPCG(1, 2))
	for epoch := range epochs {
		rate := 1 - float64(epoch)/float64(epochs)
		for i := range terms {
			for o := range model.Regressions {
				terms[i].Scores[o] *= 1 - decay*rate
			}
		}
		for _, i := range random.Perm(len(rows)) {
			r := rows[i]
			g := r.gradient(terms, facts)
			for _, c := range r.cells {
				w, step := &terms[c.term].Scores, float64(c.value)*termRate*rate
				w[model.Mid] += g[model.Mid] * step
				w[model.Frontier] += g[model.Frontier] * step
				w[model.Risk] += g[model.Risk] * step * riskRate
			}
			for f, value := range r.reading.Facts {
				for o := range model.Regressions {
					facts[f][o] += g[o] * float64(value) * factRate * rate
				}
			}
		}
	}
	return facts
}

// gradient returns the direction in which the row wants each output to go.
func (r row) gradient(terms []model.Weights, facts []model.Scores) model.Scores {
	var mid, frontier, risk float64
	add := func(w *model.Scores, value float32) {
		mid += w[model.Mid] * float64(value)
		frontier += w[model.Frontier] * float64(value)
		risk += w[model.Risk] * float64(value)
	}
	for _, c := range r.cells {
		add(&terms[c.term].Scores, c.value)
	}
	for f, value := range r.reading.Facts {
		add(&facts[f], value)
	}
	miss := model.Tiers(mid, frontier)
	if r.closing { // The right answer is small or mid, in whatever proportion the model already believes.
		rest := miss[0] + miss[1]
		miss[0], miss[1] = miss[0]-miss[0]/rest, miss[1]-miss[1]/rest
	} else {
		miss[r.tier-catalog.Small]--
	}
	// Small has no weights of its own, so its share of the step goes to the other two with the sign turned.
	g := model.Scores{model.Mid: miss[0] - miss[1], model.Frontier: miss[0] - miss[2], model.Risk: -model.Probability(risk)}
	if r.risky() {
		g[model.Risk] = (g[model.Risk] + 1) * riskyCost
	}
	for o := range g {
		g[o] *= r.weight
	}
	return g
}
