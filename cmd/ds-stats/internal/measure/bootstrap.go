package measure

import (
	"math"
	"math/rand/v2"
	"slices"
)

// MinGroup is the size below which a group gives no interval.
const MinGroup = 30

const (
	resamples = 1999
	tail      = (resamples + 1) / 40 // the rank of the 2.5% quantile
	// rounding is the difference in USD below which two costs count as equal, so that a rounding error is never an effect.
	rounding = 1e-9
)

// Interval is an estimate with its 95% bounds.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Difference returns a's mean less b's with a studentised bootstrap interval. The same histograms always give the
// same interval. It is false when a group is smaller than MinGroup.
// The interval covers the truth too seldom when a small group has a much heavier tail than the other.
func Difference(a, b Histogram) (Interval, bool) {
	x, y := a.Total(), b.Total()
	if min(x.Count, y.Count) < MinGroup {
		return Interval{}, false
	}
	value, se := compare(x, y)
	if se < rounding {
		return Interval{value, value - rounding, value + rounding}, true
	}
	random := rand.New(rand.NewPCG(1, 2))
	// quantiles resamples both groups, and returns the 2.5% and 97.5% quantiles of the t statistic.
	quantiles := func(binsA, binsB []Bin) (low, high float64) {
		drawA, drawB := newSampler(binsA, x.Count, random), newSampler(binsB, y.Count, random)
		truth := total(binsA).Mean() - total(binsB).Mean()
		t := make([]float64, resamples)
		for i := range t {
			drawn, drawnSE := compare(drawA.draw(), drawB.draw())
			if drawnSE < se/1e4 { // every drawn cost was the same
				drawnSE = se
			}
			t[i] = (drawn - truth) / drawnSE
		}
		slices.Sort(t)
		return t[tail-1], t[resamples-tail]
	}
	// A few spawns cost far more than the rest. A small group often has none of them, and resampling that group alone
	// cannot show it. So each group is also drawn from the costs of both, and each end of the interval is the farther
	// of the two results. Missing the costly spawns also lowers a mean, so in that second draw the smaller group has
	// at least the mean of the larger one.
	meanA, meanB := x.Mean(), y.Mean()
	if x.Count <= y.Count {
		meanA = max(meanA, meanB)
	} else {
		meanB = max(meanA, meanB)
	}
	ownLow, ownHigh := quantiles(a.bins(), b.bins())
	pooledLow, pooledHigh := quantiles(pool(meanA, a, b), pool(meanB, a, b))
	return Interval{value, value - se*max(ownHigh, pooledHigh), value - se*min(ownLow, pooledLow)}, true
}

func compare(a, b Bin) (difference, standardError float64) {
	return a.Mean() - b.Mean(), math.Sqrt(a.meanVariance() + b.meanVariance())
}

// pool returns the bins of some groups, each scaled to the same mean.
func pool(mean float64, groups ...Histogram) []Bin {
	var bins []Bin
	for _, h := range groups {
		scale := mean / max(h.Total().Mean(), rounding)
		for _, b := range h.bins() {
			bins = append(bins, Bin{b.Count, b.Sum * scale, b.Squares * scale * scale})
		}
	}
	return bins
}
