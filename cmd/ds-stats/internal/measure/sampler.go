package measure

import (
	"math"
	"math/rand/v2"
	"slices"
)

// exactUpTo is the largest group that is drawn spawn by spawn. Past it, each bin draws a Poisson count, which is as
// good there and takes the same time for any size.
const exactUpTo = 100

// A sampler draws groups of one size from the costs in some bins.
type sampler struct {
	random  *rand.Rand
	size    int64
	sources []source
	ends    []int64 // the running count of the bins
}

// A source is a bin to draw from. A bin does not keep its single costs, but their mean and variance are enough to
// simulate the sum of any number of draws.
type source struct {
	mean, variance float64
	expected       float64 // the mean number of draws from this bin in one group
	none           float64 // the chance of no draw
}

func newSampler(bins []Bin, size int64, random *rand.Rand) *sampler {
	s := &sampler{random: random, size: size}
	var population int64
	for _, b := range bins {
		population += b.Count
		s.ends = append(s.ends, population)
	}
	for _, b := range bins {
		expected := float64(b.Count) * float64(size) / float64(population)
		s.sources = append(s.sources, source{b.Mean(), b.spread() / float64(b.Count), expected, math.Exp(-expected)})
	}
	return s
}

// draw returns the totals of one random group.
func (s *sampler) draw() Bin {
	var group Bin
	var noise float64 // the variance of the group's sum that comes from differences within the bins
	take := func(from *source, count int64) {
		n := float64(count)
		group = group.plus(Bin{count, n * from.mean, n * (from.mean*from.mean + from.variance)})
		noise += n * from.variance
	}
	if s.size <= exactUpTo {
		for range s.size {
			i, _ := slices.BinarySearch(s.ends, 1+s.random.Int64N(s.ends[len(s.ends)-1]))
			take(&s.sources[i], 1)
		}
	} else {
		for i := range s.sources {
			take(&s.sources[i], s.poisson(&s.sources[i]))
		}
	}
	spread := group.spread()
	group.Sum += math.Sqrt(noise) * s.random.NormFloat64()
	group.Squares = spread + group.Sum*group.Mean()
	return group
}

// poisson draws how many of a group's spawns come from a bin. For a large mean, a normal distribution is close enough.
func (s *sampler) poisson(from *source) int64 {
	if from.expected > 10 {
		return int64(max(0, math.Round(from.expected+math.Sqrt(from.expected)*s.random.NormFloat64())))
	}
	var k int64
	chance := from.none // of exactly k draws
	rest := s.random.Float64()
	for rest > chance && chance > 0 {
		rest -= chance
		k++
		chance *= from.expected / float64(k)
	}
	return k
}
