// Package model scores a task with learned weights that are read in place from a string.
// It holds two opinions: a logistic regression over a hashed embedding of the text and a few measured facts,
// and naive Bayes over the same terms. The trainer writes a [Model]; the hook calls [Model.Score].
package model

import (
	"encoding/binary"
	"math"
)

// Field is the part of a task in which a term stands. Each field is scaled to length one by itself,
// so that a long background cannot drown the request.
type Field uint8

// The fields.
const (
	Body   Field = iota // the whole task
	Lead                // the description and the first words of the prompt
	Fields              // the number of fields
)

// Term is a word or a pair of words.
type Term struct {
	Hash  uint32
	Last  uint16 // the position of its last word among the task's words
	Pair  bool
	Field Field
}

// Input is all that the model sees of a task.
type Input struct {
	Terms []Term
	Facts []float32
}

// The outputs that have weights. Tiers are log odds against small.
const (
	Mid = iota
	Frontier
	Risk
	BayesMid
	BayesFrontier
	Outputs
	// Regressions counts the outputs that also weigh facts.
	Regressions = BayesMid
)

// Scores holds a number for each output.
type Scores [Outputs]float64

// Tiers turns the log odds of mid and frontier into the probabilities of small, mid and frontier.
func Tiers(mid, frontier float64) [3]float64 {
	top := max(0, mid, frontier)
	s, m, f := math.Exp(-top), math.Exp(mid-top), math.Exp(frontier-top)
	return [3]float64{s / (s + m + f), m / (s + m + f), f / (s + m + f)}
}

// Probability turns log odds into a probability.
func Probability(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// Length is what a field's weights are divided by, given the sum of its terms' squared rarities.
// The constant keeps one or two known words from deciding alone.
func Length(squares float64) float64 { return math.Sqrt(squares + 50) }

// Model is an open-addressed table of terms, then the float32 weights of the facts. A slot holds 16 bits of a
// term's hash, its rarity, and a signed byte for each output. No word can be read from it.
type Model string

// The layout of a Model. A slot starts with two bytes of the hash, and a rarity of zero marks an empty one.
const (
	Slots    = 1 << 14
	RarityAt = 2
	ScoresAt = 3
	SlotSize = ScoresAt + Outputs
	// TermsSize is the length of a model's table of terms.
	TermsSize = Slots * SlotSize
	// Step is the precision of a term's rarity and weights.
	Step = 1.0 / 24
)

// Weights is what was learned about one term.
type Weights struct {
	Hash   uint32
	Rarity float64 // inverse document frequency
	Scores Scores
}

// find returns the slot of a term, or -1.
func (m Model) find(hash uint32) int {
	for at := int(hash % Slots); m[at*SlotSize+RarityAt] != 0; at = (at + 1) % Slots {
		if uint32(m[at*SlotSize])|uint32(m[at*SlotSize+1])<<8 == hash>>16 {
			return at
		}
	}
	return -1
}

// Lookup returns what was learned about a term, if anything.
func (m Model) Lookup(hash uint32) (Weights, bool) {
	at := m.find(hash)
	if at < 0 {
		return Weights{}, false
	}
	w := Weights{Hash: hash, Rarity: float64(m[at*SlotSize+RarityAt]) * Step}
	for o := range w.Scores {
		w.Scores[o] = float64(int8(m[at*SlotSize+ScoresAt+o])) * Step
	}
	return w, true
}

// Score weighs an input. A term counts once, however often it occurs.
func (m Model) Score(in Input) Scores {
	seen := make([]bool, Slots)
	var sums [Fields][Outputs]int
	var squares [Fields]int
	for _, t := range in.Terms {
		at := m.find(t.Hash)
		if at < 0 || seen[at] {
			continue
		}
		seen[at] = true
		slot, sum := m[at*SlotSize:][:SlotSize], &sums[t.Field]
		rarity := int(slot[RarityAt])
		squares[t.Field] += rarity * rarity
		for o := range sum {
			sum[o] += int(int8(slot[ScoresAt+o])) * rarity
		}
	}
	var scores Scores
	for f := range sums {
		length := Length(float64(squares[f]) * Step * Step)
		for o, sum := range sums[f] {
			scores[o] += float64(sum) * Step * Step / length
		}
	}
	for i, fact := range in.Facts {
		for o := range Regressions {
			scores[o] += float64(fact) * Float(string(m[TermsSize+(i*Regressions+o)*4:]))
		}
	}
	return scores
}

// Float reads the little-endian float32 at the start of s.
func Float(s string) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32([]byte(s[:4]))))
}
