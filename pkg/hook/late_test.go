package hook

import (
	"bytes"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"downshift/pkg/rawjson"
)

func TestLateRunsWhenThenOutlastsItsLimit(t *testing.T) {
	const limit = 2700 * time.Millisecond
	for name, c := range map[string]struct {
		limit      time.Duration
		then, late time.Duration // how long each takes
		abortedAt  time.Duration
	}{
		"past only the decision's limit": {limit: limit, then: 2 * time.Second},
		"too slow":                       {limit: limit, then: time.Hour, abortedAt: limit},
		"no limit of its own":            {then: time.Hour, abortedAt: DefaultLimits().Decide},
		"a stuck Late":                   {limit: limit, then: time.Hour, late: time.Minute, abortedAt: limit + lateLimit},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { // on a fake clock
				var stdout, stderr bytes.Buffer
				var wasLate atomic.Bool
				aborted, start := make(chan time.Duration, 3), time.Now()
				r := Runner{
					Limits: DefaultLimits(), Wire: func(rawjson.Object) Wire { return testWire{} },
					Stdin: strings.NewReader("{}"), Stdout: &stdout, Stderr: &stderr, Exit: func(int) { aborted <- time.Since(start) },
				}
				r.Limits.Then = c.limit
				late := func() {
					wasLate.Store(true)
					time.Sleep(c.late)
				}
				r.Run(func(Event) Reply { return Reply{Move: &Move{}, Then: func() { time.Sleep(c.then) }, Late: late} })
				aborted <- 0
				if at := <-aborted; at != c.abortedAt || wasLate.Load() != (c.abortedAt > 0) {
					t.Errorf("aborted at %v, late %v", at, wasLate.Load())
				}
				if stdout.String() != "moved\n" || stderr.Len() != 0 {
					t.Errorf("stdout %q, stderr %q", &stdout, &stderr)
				}
			})
		})
	}
}
