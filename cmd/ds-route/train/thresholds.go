package main

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sync"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
)

// weighed is an example with the opinion of a model that never saw it.
type weighed struct {
	*example
	opinion classify.Opinion
}

// crossValidate weighs each example with a model fitted to the other folds. An owner is never split between folds.
func (t *trainer) crossValidate(examples []*example, folds int) []weighed {
	sizes := map[string]int{}
	for _, e := range examples {
		if e.owner != "" {
			sizes[e.owner]++
		}
	}
	owners := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })
	ownerFold, load := map[string]int{}, make([]int, folds)
	for _, owner := range owners {
		lightest := slices.Index(load, slices.Min(load))
		ownerFold[owner] = lightest
		load[lightest] += sizes[owner]
	}
	foldOf := func(e *example) int {
		if e.owner == "" {
			return e.taskID % folds
		}
		return ownerFold[e.owner]
	}

	all := make([]weighed, len(examples))
	var group sync.WaitGroup
	for fold := range folds {
		group.Go(func() {
			rest := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return foldOf(e) == fold })
			c := classify.Classifier{Model: t.fit(rest)}
			for i, e := range examples {
				if foldOf(e) == fold {
					all[i] = weighed{e, c.Weigh(e.reading)}
				}
			}
		})
	}
	group.Wait()
	return all
}

// The shares of risky and frontier tasks that may move while thresholds are chosen. They are well under the
// targets, since thresholds fit the tasks that they were chosen on better than any others.
const (
	riskyAllowed    = 0.04
	frontierAllowed = 0.08
)

const innerFolds = 6

// train fits a classifier. Its thresholds are chosen on the opinions of models that did not see the task or its owner.
func (t *trainer) train(examples []*example) classify.Classifier {
	var bands [len(classify.Limits{})][]weighed
	var realTasks []weighed
	for _, w := range t.crossValidate(examples, innerFolds) {
		wholeReal := w.owner != "" && !w.bare
		// Long written tasks are left out, because far more of them than of real ones are made to mislead.
		shortWritten := w.owner == "" && w.opinion.Band == classify.Short
		if wholeReal || shortWritten {
			bands[w.opinion.Band] = append(bands[w.opinion.Band], w)
		}
		if wholeReal {
			realTasks = append(realTasks, w)
		}
	}
	c := classify.Classifier{Index: t.index, Model: t.fit(examples)}
	for band, tasks := range bands {
		c.Limits = chooseMoves(c.Limits, band, tasks)
	}
	c.Limits = chooseSmall(c.Limits, realTasks)
	return c
}

// chooseMoves sets the thresholds of a band that move the most tasks safely.
func chooseMoves(limits classify.Limits, band int, tasks []weighed) classify.Limits {
	best, bestScore := limits, math.Inf(-1)
	limit := &limits[band]
	for frontier := 2; frontier <= 20; frontier++ {
		for _, risk := range []float64{3, 4, 6, 8, 11, 15} {
			limit[classify.MaxFrontier], limit[classify.MaxRisk] = float64(frontier)/100, risk/100
			m := measure(tasks, limits)
			// Moving more than is allowed lowers the score and does not rule the thresholds out,
			// because there are so few risky tasks that one of them is two percentage points.
			score := m.moved.share() - 2*max(m.risky.share()-riskyAllowed, 0) - 4*max(m.frontier.share()-frontierAllowed, 0)
			// So few long tasks are risky that a looser threshold may show no harm. It has to move enough more tasks.
			if band == classify.Long {
				score -= limit[classify.MaxRisk]
			}
			if score > bestScore {
				best, bestScore = limits, score
			}
		}
	}
	return best
}

// coverageAim is a little above the target. All coverage beyond it is given up for precision, which falls on the tasks
// of owners who write unlike any in the corpus.
const coverageAim = 0.42

// chooseSmall sets the threshold for small, the same in both bands, as high as the coverage of the real tasks allows.
func chooseSmall(limits classify.Limits, tasks []weighed) classify.Limits {
	const highest, lowest = 90, 65
	for small := highest; small >= lowest; small-- {
		for band := range limits {
			limits[band][classify.MinSmall] = float64(small) / 100
		}
		if measure(tasks, limits).coverage.share() >= coverageAim {
			break
		}
	}
	return limits
}

func measure(tasks []weighed, limits classify.Limits) (m measures) {
	for _, w := range tasks {
		m.add(w.example, w.opinion.Decide(limits), catalog.Frontier)
	}
	return m
}
