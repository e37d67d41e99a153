// Package usage adds up the tokens in a client's transcripts.
package usage

import (
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/rawjson"
)

// LineLimit is the length of the longest line of a transcript that is read. It is far above what a model writes in one
// block. Lines of other types can be longer.
const LineLimit = 16 << 20

// Tally collects the usage of an agent's requests. The zero Tally is empty.
type Tally struct {
	requests []catalog.Usage
	byID     map[string]int
}

// Add counts one request. A client may write a request several times as it goes on, so a later usage replaces an
// earlier one with the same id. Requests with no id are all counted.
func (t *Tally) Add(id string, u catalog.Usage) {
	if i, seen := t.byID[id]; seen && id != "" {
		t.requests[i] = u
		return
	}
	if t.byID == nil {
		t.byID = map[string]int{}
	}
	t.byID[id] = len(t.requests)
	t.requests = append(t.requests, u)
}

// Sum adds up the requests that were charged at one rate.
func (t *Tally) Sum() []catalog.Usage {
	var sums []catalog.Usage
	for _, u := range t.requests {
		i := slices.IndexFunc(sums, func(s catalog.Usage) bool {
			return s.Model == u.Model && s.Long == u.Long && s.Fast == u.Fast && s.US == u.US && s.Advisor == u.Advisor
		})
		if i < 0 {
			sums = append(sums, u)
			continue
		}
		sums[i].Requests += u.Requests
		sums[i].Input += u.Input
		sums[i].Output += u.Output
		sums[i].CacheRead += u.CacheRead
		sums[i].CacheWrite5m += u.CacheWrite5m
		sums[i].CacheWrite1h += u.CacheWrite1h
		sums[i].Searches += u.Searches
	}
	return sums
}

// Count returns the number under a key. A negative one would pass for a saving, so it counts as 0.
func Count(o rawjson.Object, key string) int64 { return max(0, o.Get(key).Int()) }
