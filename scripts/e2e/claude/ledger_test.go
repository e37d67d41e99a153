//go:build e2e && unix

package claude

// listPrices are in USD per million tokens. They are apart from our catalog, so that the API's bill is a check on it.
var listPrices = map[string]struct{ input, output, read, writeMinutes, writeHour float64 }{
	"claude-opus-5-6":   {4, 20, 0.2, 5, 8},
	"claude-sonnet-5-6": {2, 10, 0.1, 2.5, 4},
	"claude-haiku-5-5":  {0.1, 0.5, 0.01, 0.125, 0.2},
}

// cost returns what the API charges for all the requests, in USD.
func (s Session) cost() float64 {
	s.t.Helper()
	total := 0.0
	for _, r := range s.requests {
		price, ok := listPrices[r.Model]
		if !ok {
			s.t.Fatalf("the API has no price for %s", r.Model)
		}
		total += float64(r.usage.Input) * price.input
		total += float64(r.usage.Output) * price.output
		total += float64(r.usage.CacheRead) * price.read
		total += float64(r.usage.Writes.Minutes) * price.writeMinutes
		total += float64(r.usage.Writes.Hour) * price.writeHour
	}
	return total / 1e6
}
