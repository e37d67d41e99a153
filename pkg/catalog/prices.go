package catalog

import (
	"cmp"
	"strings"
)

// PricesAsOf is the day on which the built-in prices were read from Claude Code 2.1.358's own cost reports.
const PricesAsOf = "2026-12-25"

// LongPrompt is the size in tokens past which some models charge more for the whole request.
const LongPrompt = 100_000

const (
	usFactor   = 1.1  // for a request that must be served in the United States
	searchCost = 0.01 // USD for one web search
)

// Price is a model's list price in USD per million tokens.
type Price struct {
	Input, Output, CacheRead, CacheWrite5m, CacheWrite1h float64
	// LongFactor and FastFactor multiply all five for a long prompt and in fast mode. Zero means one.
	LongFactor, FastFactor float64
	// SecondHand is set when the amounts come from others' tables, and not from the vendor or its own client.
	SecondHand bool
}

// IsLong reports whether a request costs more because of the size of its prompt, cached tokens included.
func (p Price) IsLong(promptTokens int64) bool { return p.LongFactor != 0 && promptTokens > LongPrompt }

var prices = [...]struct {
	model, alias string
	price        Price
}{
	{"claude-haiku-5-5", "haiku", Price{0.1, 0.5, 0.01, 0.125, 0.2, 5, 0, false}},
	{"claude-haiku-4-5", "", Price{1, 5, 0.1, 1.25, 2, 0, 0, false}},
	{"claude-sonnet-5-6", "sonnet", Price{2, 10, 0.1, 2.5, 4, 0, 0, false}},
	{"claude-sonnet-5-5", "", Price{2, 10, 0.1, 2.5, 4, 0, 0, false}},
	{"claude-sonnet-5", "", Price{2, 10, 0.2, 2.5, 4, 0, 0, false}},
	{"claude-sonnet-4-6", "", Price{3, 15, 0.3, 3.75, 6, 0, 0, false}},
	{"claude-sonnet-4-5", "", Price{3, 15, 0.3, 3.75, 6, 0, 0, false}},
	{"claude-opus-5-6", "opus", Price{4, 20, 0.2, 5, 8, 0, 2, false}},
	{"claude-opus-5-5", "", Price{4, 20, 0.2, 5, 8, 0, 2, false}},
	{"claude-opus-5", "", Price{5, 25, 0.5, 6.25, 10, 0, 2, false}},
	{"claude-opus-4-8", "", Price{5, 25, 0.5, 6.25, 10, 0, 2, false}},
	{"claude-opus-4-7", "", Price{5, 25, 0.5, 6.25, 10, 0, 6, false}},
	{"claude-opus-4-6", "", Price{5, 25, 0.5, 6.25, 10, 0, 6, false}},
	{"claude-opus-4-5", "", Price{5, 25, 0.5, 6.25, 10, 0, 0, false}},
	{"claude-fable-5-2", "fable", Price{8, 40, 0.2, 10, 16, 0, 2, false}},
	{"claude-fable-5-1", "", Price{10, 50, 0.25, 12.5, 20, 0, 0, false}},
	{"claude-fable-5", "", Price{10, 50, 1, 12.5, 20, 0, 0, false}},
}

// Usage is the tokens of some requests to one model that were all charged at one rate. Its tags are its keys in the
// event log.
type Usage struct {
	Model string `json:"model,omitempty"`
	Long  bool   `json:"long,omitempty"` // the prompts were larger than LongPrompt
	Fast  bool   `json:"fast,omitempty"` // the requests were made in fast mode
	US    bool   `json:"us,omitempty"`   // the requests had to be served in the United States

	Requests     int64 `json:"requests,omitempty"`
	Input        int64 `json:"input,omitempty"`
	Output       int64 `json:"output,omitempty"`
	CacheRead    int64 `json:"cache_read,omitempty"`
	CacheWrite5m int64 `json:"cache_write_5m,omitempty"`
	CacheWrite1h int64 `json:"cache_write_1h,omitempty"`
	Searches     int64 `json:"searches,omitempty"`
}

// Price returns a model's price, from the user's overrides or else the built-in table. Unlike a tier, a built-in
// price is never guessed from the family: a new version may cost anything.
func (c Catalog) Price(model string) (Price, bool) {
	model = Canonical(model)
	id := plainID(model)
	var listed *Price
	for i := range prices {
		if p := &prices[i]; p.model == id || p.alias == id && id != "" {
			id = p.model // an override of the full id also covers the alias
			listed = &p.price
		}
	}
	for _, key := range []string{model, id, Family(model)} {
		if p := c[key].Price; p != nil {
			return *p, true
		}
	}
	if listed == nil {
		return Price{}, false
	}
	return *listed, true
}

// plainID strips a provider's prefix and suffix, and a date, from an id such as
// "us.anthropic.claude-opus-4-5-20251101-v1:0".
func plainID(model string) string {
	model = model[max(0, strings.Index(model, "claude-")):]
	for _, suffix := range []string{"@", "-v1", "-20"} {
		model, _, _ = strings.Cut(model, suffix)
	}
	return model
}

// Cost returns what the usage costs at this price, in USD.
func (p Price) Cost(u Usage) float64 {
	cost := (float64(u.Input)*p.Input + float64(u.Output)*p.Output + float64(u.CacheRead)*p.CacheRead +
		float64(u.CacheWrite5m)*p.CacheWrite5m + float64(u.CacheWrite1h)*p.CacheWrite1h) / 1e6
	if u.Long && p.LongFactor != 0 {
		cost *= p.LongFactor
	}
	if u.Fast && p.FastFactor != 0 {
		cost *= p.FastFactor
	}
	if u.US {
		cost *= usFactor
	}
	return cost + float64(u.Searches)*searchCost
}

// Cost returns what the usages cost. If onModel is not empty, it returns what they would have cost on that model.
// Priced is false when a price is missing.
func (c Catalog) Cost(usages []Usage, onModel string) (cost float64, priced bool) {
	for _, u := range usages {
		price, ok := c.Price(cmp.Or(onModel, u.Model))
		if !ok {
			return 0, false
		}
		cost += price.Cost(u)
	}
	return cost, true
}

// Honoured reports whether a spawn that was moved from one model to another ran where it was sent.
func (c Catalog) Honoured(from, to, ran string) bool {
	if tier := c.Tier(ran); tier != NoTier {
		return tier == c.Tier(to)
	}
	return Canonical(ran) != Canonical(from) // the user has mapped the name to a model that we do not know
}
