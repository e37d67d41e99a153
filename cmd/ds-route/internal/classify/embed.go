package classify

import (
	"math"
	"strings"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/cmd/ds-route/internal/words"
	"downshift/pkg/catalog"
)

// embed turns the reading into the model's input: terms, and facts that a bag of words cannot see, each scaled to about 1.
// The weights know a fact by its position, so any change here needs retraining.
func (r *Reading) embed(agentType string) {
	r.Terms = make([]model.Term, 0, 2*(len(r.words)+r.leadEnd))
	r.addTerms(model.Body, r.words)
	r.addTerms(model.Lead, r.words[:r.leadEnd])
	r.addSignalFacts()
	r.addShapeFacts(agentType)
	r.addRiskFacts()
}

// addTerms adds each word and each pair of neighbours. A run of code counts as one anonymous word,
// since names say more about the project than about the task.
func (r *Reading) addTerms(field model.Field, text []words.Word) {
	const opening, code = 2, 3 // stand-ins for a stem: the start of a sentence, and any code
	var previous uint32
	for i, w := range text {
		stem := w.Stem
		if w.Is(words.Code | words.Blob) {
			stem = code
		}
		if w.Is(words.Sentence) {
			previous = opening
		}
		if stem == code && previous == code {
			continue
		}
		single := termHash(field, stem)
		r.Terms = append(r.Terms,
			model.Term{Hash: single, Last: uint16(i), Field: field},
			model.Term{Hash: words.Join(previous, single), Last: uint16(i), Pair: previous != opening, Field: field})
		previous = stem
	}
}

func termHash(field model.Field, stem uint32) uint32 { return words.Join(uint32(field), stem) }

// addSignalFacts starts the facts with two for each signal: it occurs, and it occurs in the lead. Sums by class follow.
func (r *Reading) addSignalFacts() {
	r.Facts = make([]float32, 2*len(lexicon.Signals))
	var repeated [catalog.ClassComplex + 1]int
	total := decisive // Starting above zero keeps a lone hint from getting the whole share.
	for _, hit := range r.signals {
		i, _ := hit.Entry.Signal()
		r.Facts[2*i] = 0.6
		if int(hit.First) < r.leadEnd {
			r.Facts[2*i+1] = 0.6
		}
		repeated[lexicon.Signals[i].Class] += r.repeats[i] * lexicon.Signals[i].Points
		total += r.repeats[i] * lexicon.Signals[i].Points
	}
	all, lead := r.points(len(r.words)), r.points(r.leadEnd)
	for class := catalog.ClassTrivial; class <= catalog.ClassComplex; class++ {
		r.addCounts(all[class], lead[class])
		r.Facts = append(r.Facts, 2*float32(repeated[class])/float32(total))
	}
	r.addCounts(r.hardest)
	r.addFlags(r.demanding, r.intents.has(lexicon.Changes), r.intents.has(lexicon.Judges), r.intents.acts())
}

func (r *Reading) addShapeFacts(agentType string) {
	code := 0
	for _, w := range r.words {
		if w.Is(words.Code) {
			code++
		}
	}
	// The fact that is always true gives the regressions their bias.
	r.addFlags(true, agentType == "Explore", agentType == "Plan", r.size() < 40)
	r.addCounts(strings.Count(r.text, "?"))
	r.Facts = append(r.Facts,
		float32(math.Log(float64(min(max(r.size(), 40), 600))/100)),
		float32(math.Log(float64(min(r.sentences, 80)+3)/12)),
		2*float32(code)/float32(len(r.words)+20))
}

// addRiskFacts adds the strongest evidence for any risk. Some of it is added again for a task that is more than a lookup,
// and once more if that task is also about wording or looks, so that the model can weigh those cases apart.
func (r *Reading) addRiskFacts() {
	var top riskReading
	for _, e := range r.risks {
		top.total = max(top.total, e.total)
		top.lead = max(top.lead, e.lead)
		top.commanded = max(top.commanded, e.commanded)
		top.bestScore = max(top.bestScore, e.bestScore)
	}
	density := top.total * 100 / max(r.size(), 50)
	r.addCounts(top.total, top.commanded, top.lead, density)
	r.addFlags(r.direct(), top.bestScore >= named*2)
	if r.lookup() {
		top.lead, density = 0, 0
	}
	r.addCounts(top.lead, density)
	if !r.intents.has(lexicon.Cosmetic) {
		density = 0
	}
	r.addCounts(density)
}

func (r *Reading) addCounts(counts ...int) {
	for _, n := range counts {
		r.Facts = append(r.Facts, float32(math.Sqrt(float64(min(n, 25)))/2))
	}
}

func (r *Reading) addFlags(flags ...bool) {
	for _, set := range flags {
		r.Facts = append(r.Facts, 0)
		if set {
			r.Facts[len(r.Facts)-1] = 1
		}
	}
}
