package catalog

import (
	"math"
	"regexp"
	"strings"
	"testing"
	"time"
)

// The parser trusts the tables, so this test is what catches a slip in them.
func TestTablesAreWellFormed(t *testing.T) {
	const number = `\d+(\.\d+)?`
	const step = `(\d+ ` + number + ` ` + number + `|- - -)`
	for text, form := range map[string]string{
		tiersText:  `^(-|[a-z]+) \S+ (small|mid|frontier)$`,
		pricesText: `^\S+ \S+ (` + number + ` ){5}` + step + ` (-|` + number + `) (client|others) (-|\d{4}-\d\d-\d\d)$`,
	} {
		for _, row := range parseTable(text, "", func(cells []string) string { return strings.Join(cells, " ") }) {
			if !regexp.MustCompile(form).MatchString(row) {
				t.Errorf("malformed row: %s", row)
			}
		}
	}
	for _, row := range priceRows("") {
		if plainID(row.model) != row.model || row.price.SecondHand == strings.HasPrefix(row.model, "claude-") {
			t.Errorf("%s cannot be looked up, or has the wrong source", row.model)
		}
	}
}

func TestAPriceEndsAfterItsLastDay(t *testing.T) {
	midnight := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	_, before := listedPrice("gemini-3.8-flash", midnight.Add(-time.Second))
	_, after := listedPrice("gemini-3.8-flash", midnight)
	if !before || after {
		t.Errorf("priced on its last day: %v; on the next: %v", before, after)
	}
}

func TestEachModelHasItsOwnStep(t *testing.T) {
	for model, step := range map[string]int64{"haiku": 100_000, "gemini-2.5-pro": 200_000, "gpt-6.2-sol": 272_000} {
		price, _ := Catalog{}.Price(model)
		if price.IsLong(step) || !price.IsLong(step+1) {
			t.Errorf("%s does not step at %d", model, step)
		}
	}
	if price, _ := (Catalog{}).Price("opus"); price.IsLong(900_000) {
		t.Error("a price without a step calls a prompt long")
	}
}

func TestLongRateNeedsAPromptKnownToPassTheStep(t *testing.T) {
	stepped := Price{Input: 1, Output: 10, LongAbove: 272_000, LongFactor: 2, LongOutputFactor: 1.5}
	oneFactor := Price{Input: 1, Output: 10, LongFactor: 3}
	for name, c := range map[string]struct {
		price Price
		usage Usage
		want  float64
	}{
		"short":                      {stepped, Usage{Requests: 9}, 11},
		"past the step":              {stepped, Usage{Requests: 2, Long: true, LongAbove: 272_000}, 17},
		"past a lower step":          {stepped, Usage{Requests: 2, Long: true, LongAbove: 200_000}, 11},
		"past 100,000":               {stepped, Usage{Requests: 2, Long: true}, 11},
		"one request shows its size": {stepped, Usage{Requests: 1, Long: true}, 17},
		"one factor":                 {oneFactor, Usage{Requests: 2, Long: true}, 33},
		"past a higher step":         {oneFactor, Usage{Requests: 2, Long: true, LongAbove: 272_000}, 33},
	} {
		c.usage.Input, c.usage.Output = 1e6, 1e6
		if got := c.price.Cost(c.usage); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
