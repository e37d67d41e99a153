package tally

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"downshift/cmd/ds-stats/internal/report"
	"downshift/pkg/catalog"
	"downshift/pkg/eventlog"
)

var trials = flag.Int("trials", 25, "simulated logs for each case of TestCoverage")

// simulate reports on a log whose costs are log-normal, with a mean of $1 for control subagents. The first sigma is
// that of the control subagents, and the second that of the moved ones.
func simulate(random *rand.Rand, sigmas [2]float64, control, moved int, saving float64) report.Measured {
	t := newTally(now, 1, flatPrices)
	for i := range control + moved {
		id, mean, sigma := strconv.Itoa(i), 1.0, sigmas[0]
		if i >= control {
			mean, sigma = 1-saving, sigmas[1]
		}
		cost := mean * math.Exp(sigma*random.NormFloat64()-sigma*sigma/2)
		t.add(&eventlog.Decision{Header: header, Spawn: id, Verdict: eventlog.Down, Control: i < control, From: "opus", To: "haiku"})
		t.add(&eventlog.Usage{Header: header, Spawn: id, Child: id, Models: []catalog.Usage{{Model: "haiku", Output: int64(cost * 1e6)}}})
	}
	return report.Of(t.finish()).Measured
}

// TestCoverage checks each case loosely and all together closely. With -v it prints the rates:
//
//	go test ./cmd/ds-stats/internal/tally -run Coverage -v -trials 500
func TestCoverage(t *testing.T) {
	for _, saving := range []float64{0.7, 0} {
		t.Run(fmt.Sprint("saving ", saving), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(7, uint64(saving*10)))
			var rates []float64
			for _, sigmas := range [][2]float64{{0.5, 0.5}, {1, 1}, {1.5, 1.5}, {1.5, 0.75}} {
				for _, control := range []int{30, 100, 300} {
					var covered, found float64
					for range *trials {
						m := simulate(random, sigmas, control, 9*control, saving)
						covered += float64(count(m.PerSpawn.Low <= saving && saving <= m.PerSpawn.High))
						found += float64(count(m.Finding != report.NoEffect))
					}
					n := float64(*trials)
					t.Logf("saving %v, sigmas %v, %3d control: covers %.1f%%, claims an effect %.1f%%",
						saving, sigmas, control, 100*covered/n, 100*found/n)
					missesAClearEffect := saving > 0 && control == 300 && found/n < 0.9
					contradictsItsInterval := saving == 0 && found+covered != n
					if covered/n < 0.8 || missesAClearEffect || contradictsItsInterval {
						t.Error("too far off")
					}
					rates = append(rates, covered/n)
				}
			}
			var mean float64
			for _, rate := range rates {
				mean += rate / float64(len(rates))
			}
			if mean < 0.92 || mean > 0.99 {
				t.Errorf("covers %.1f%% in all", 100*mean)
			}
		})
	}
}
