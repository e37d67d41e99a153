// Package measure compares the mean cost of two groups of spawns.
//
// Collect each group in a [Histogram], then call [Difference]. A histogram is only counts and sums, so those of many
// machines can be added up and still give an interval.
package measure

import (
	"maps"
	"math"
	"slices"
)

// A bin is 9% wide. The lowest also takes every cost under a millionth of a USD, and the highest all over 2^40.
const (
	binsPerDoubling = 8
	LowestBin       = -20 * binsPerDoubling
	HighestBin      = 40 * binsPerDoubling
)

// Bin sums up some costs in USD.
type Bin struct {
	Count   int64   `json:"count"`
	Sum     float64 `json:"sum"`
	Squares float64 `json:"squares"`
}

// Mean returns the mean cost, or 0 for an empty bin.
func (b Bin) Mean() float64 { return b.Sum / float64(max(b.Count, 1)) }

// spread is the sum of the squared distances from the mean. Rounding can take it below zero.
func (b Bin) spread() float64 { return max(0, b.Squares-b.Sum*b.Mean()) }

// meanVariance estimates the variance of the mean.
func (b Bin) meanVariance() float64 {
	n := float64(max(b.Count, 2))
	return b.spread() / (n - 1) / n
}

func (b Bin) plus(other Bin) Bin {
	return Bin{b.Count + other.Count, b.Sum + other.Sum, b.Squares + other.Squares}
}

// Histogram holds costs by size: bin k has those from 2^(k/8) USD up to the next bin.
type Histogram map[int]Bin

// Add counts one cost.
func (h Histogram) Add(cost float64) {
	k := int(min(max(math.Floor(math.Log2(cost)*binsPerDoubling), LowestBin), HighestBin))
	h[k] = h[k].plus(Bin{1, cost, cost * cost})
}

// Total returns all bins as one.
func (h Histogram) Total() Bin { return total(h.bins()) }

func total(bins []Bin) Bin {
	var sum Bin
	for _, b := range bins {
		sum = sum.plus(b)
	}
	return sum
}

// bins returns the bins that are not empty. Their order is fixed, so that sums and seeded draws always come out the same.
func (h Histogram) bins() []Bin {
	var bins []Bin
	for _, k := range slices.Sorted(maps.Keys(h)) {
		if h[k].Count > 0 {
			bins = append(bins, h[k])
		}
	}
	return bins
}
