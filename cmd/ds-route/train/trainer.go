package main

import (
	"cmp"
	"math"
	"slices"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/model"
	"downshift/pkg/catalog"
)

// How much each variant of a task counts.
const (
	realWeight    = 0.5
	writtenWeight = 0.4
	closingWeight = 0.2
)

// trainer holds the examples, read once for all folds.
type trainer struct {
	index    lexicon.Index
	examples []*example
	terms    []model.Term // every distinct term
}

func newTrainer(index lexicon.Index, examples []*example) *trainer {
	t := &trainer{index: index}
	reader := classify.Classifier{Index: t.index}
	positions := map[uint32]int32{}
	add := func(e example) {
		for _, term := range e.reading.Terms {
			if _, ok := positions[term.Hash]; !ok {
				positions[term.Hash] = int32(len(t.terms))
				t.terms = append(t.terms, term)
			}
			e.terms = append(e.terms, positions[term.Hash])
		}
		slices.Sort(e.terms)
		e.terms = slices.Compact(e.terms)
		t.examples = append(t.examples, &e)
	}
	for taskID, e := range examples {
		e.taskID = taskID
		e.weight = realWeight
		if e.owner == "" {
			e.weight = writtenWeight
		}
		e.reading = reader.Read(e.task)
		add(*e)
		// Each task is also learned without its description. A person who tries the tool types only a prompt,
		// and the model must not come to rely on the description.
		bare := *e
		bare.bare = true
		bare.task = classify.Task{Prompt: e.task.Prompt}
		bare.reading = reader.Read(bare.task)
		add(bare)
		// The ends of real tasks that are neither hard nor risky teach the model which closing words are harmless.
		if e.owner != "" && e.reading.End != nil && e.tier != catalog.Frontier && !e.risky() {
			closing := bare
			closing.closing = true
			closing.reading = e.reading.End
			closing.weight = closingWeight
			add(closing)
		}
	}
	return t
}

// vocabulary picks the terms that the most sources use. One owner's jargon says nothing about another's tasks,
// and is not ours to keep. The second result has, for each of the trainer's terms, its position in the first plus one,
// or zero if it was not picked.
func (t *trainer) vocabulary(examples []*example) ([]model.Weights, []int32) {
	type usage struct {
		tasks      int
		lastTaskID int
		lastOwner  string
		shared     bool // more than one owner, or a written task and another, use the term
	}
	uses := make([]usage, len(t.terms))
	for _, e := range examples {
		for _, id := range e.terms {
			u := &uses[id]
			if u.tasks > 0 && u.lastTaskID == e.taskID {
				continue
			}
			if u.tasks > 0 && (e.owner == "" || e.owner != u.lastOwner) {
				u.shared = true
			}
			u.tasks++
			u.lastTaskID, u.lastOwner = e.taskID, e.owner
		}
	}
	var kept []int
	for id, u := range uses {
		if u.shared {
			kept = append(kept, id)
		}
	}
	// Terms of the lead and of short tasks are worth more, because they occur less often than others that matter as much.
	worth := make([]float64, len(t.terms))
	for _, e := range examples {
		for _, id := range e.terms {
			worth[id] += e.weight * float64(1+t.terms[id].Field) / math.Sqrt(float64(len(e.terms)))
		}
	}
	slices.SortFunc(kept, func(a, b int) int { return cmp.Or(cmp.Compare(worth[b], worth[a]), a-b) })
	terms, positions := make([]model.Weights, min(len(kept), maxTerms)), make([]int32, len(t.terms))
	for i := range terms {
		id := kept[i]
		terms[i] = model.Weights{Hash: t.terms[id].Hash, Rarity: 1 + math.Log(float64(len(examples))/float64(1+uses[id].tasks))}
		positions[id] = int32(i + 1)
	}
	return terms, positions
}
