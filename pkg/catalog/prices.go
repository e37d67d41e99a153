package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// PricesAsOf is the day on which the built-in prices were read. prices.txt names their sources.
const PricesAsOf = "2026-12-25"

// LongPrompt is the size in tokens past which a prompt is long, unless a price or a usage names another.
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
	// LongOutputFactor, unless it is zero, takes the place of LongFactor for the output.
	LongOutputFactor float64
	// LongAbove is the size in tokens past which a prompt is long. Zero means LongPrompt.
	LongAbove int64
	// SecondHand is set when the amounts come from others' tables, and not from the vendor or its own client.
	SecondHand bool
}

// IsLong reports whether a request has another price because of the size of its prompt, cached tokens included.
func (p Price) IsLong(promptTokens int64) bool {
	hasStep := p.LongFactor != 0 || p.LongOutputFactor != 0
	return hasStep && promptTokens > cmp.Or(p.LongAbove, LongPrompt)
}

// CheaperThan reports whether, at the standard rates, some kind of token costs less than at another price and none more.
func (p Price) CheaperThan(other Price) bool {
	savings := []float64{
		other.Input - p.Input, other.Output - p.Output, other.CacheRead - p.CacheRead,
		other.CacheWrite5m - p.CacheWrite5m, other.CacheWrite1h - p.CacheWrite1h,
	}
	return slices.Min(savings) >= 0 && slices.Max(savings) > 0
}

// MaySave reports whether prices allow a move down between two models. Where one is unknown, only the tiers can decide.
func (c Catalog) MaySave(from, to string) bool {
	current, hasCurrent := c.Price(from)
	target, hasTarget := c.Price(to)
	return !hasCurrent || !hasTarget || target.CheaperThan(current)
}

// Usage is the tokens of some requests to one model that were all charged at one rate. Its tags are its keys in the
// event log.
type Usage struct {
	Model string `json:"model,omitempty"`
	Long  bool   `json:"long,omitempty"` // the prompts were larger than LongAbove
	Fast  bool   `json:"fast,omitempty"` // the requests were made in fast mode
	US    bool   `json:"us,omitempty"`   // the requests had to be served in the United States
	// LongAbove is the size in tokens to which Long refers. Zero means LongPrompt.
	LongAbove int64 `json:"long_above,omitempty"`
	// Advisor is set for the requests of a model that the agent consulted. The agent itself did not run on it.
	Advisor bool `json:"advisor,omitempty"`

	Requests     int64 `json:"requests,omitempty"`
	Input        int64 `json:"input,omitempty"`
	Output       int64 `json:"output,omitempty"`
	CacheRead    int64 `json:"cache_read,omitempty"`
	CacheWrite5m int64 `json:"cache_write_5m,omitempty"`
	CacheWrite1h int64 `json:"cache_write_1h,omitempty"`
	Searches     int64 `json:"searches,omitempty"`
}

func (u Usage) promptTokens() int64 { return u.Input + u.CacheRead + u.CacheWrite5m + u.CacheWrite1h }

// leastPrompt returns a size that every prompt of a long usage is known to have reached.
func (u Usage) leastPrompt() int64 {
	least := cmp.Or(u.LongAbove, LongPrompt) + 1
	if u.Requests == 1 {
		return max(least, u.promptTokens())
	}
	return least
}

// MarkLong returns one request's usage with Long and LongAbove set by the step in its model's price.
func (c Catalog) MarkLong(u Usage) Usage {
	price, _ := c.Price(u.Model)
	u.Long = u.promptTokens() > cmp.Or(price.LongAbove, LongPrompt)
	if u.Long && price.LongAbove != LongPrompt {
		u.LongAbove = price.LongAbove
	}
	return u
}

// Price returns a model's price, from the user's overrides or else the built-in table. Unlike a tier, a built-in
// price is never guessed from the family: a new version may cost anything. One whose last day has passed is missing too.
func (c Catalog) Price(model string) (Price, bool) {
	model = Canonical(model)
	row, listed := listedPrice(plainID(model), time.Now())
	// An override of the full id also covers the alias.
	for _, key := range []string{model, cmp.Or(row.model, plainID(model)), Family(model)} {
		if p := c[key].Price; p != nil {
			return *p, true
		}
	}
	return row.price, listed
}

func listedPrice(id string, now time.Time) (priceRow, bool) {
	for _, row := range priceRows(id) {
		named := row.model == id || row.alias == id && id != none
		if named && (row.until == none || now.UTC().Format(time.DateOnly) <= row.until) {
			return row, true
		}
	}
	return priceRow{}, false
}

// plainID strips a provider's prefix and suffix, and a date, from an id such as
// "us.anthropic.claude-opus-4-5-20251101-v1:0" or "openai/gpt-5.4-2026-03-05".
func plainID(model string) string {
	model = model[strings.LastIndexByte(model, '/')+1:]
	if at := strings.Index(model, "claude-"); at >= 0 {
		model = strings.ReplaceAll(model[at:], ".", "-") // other clients write "claude-haiku-4.5"
	}
	for _, suffix := range []string{"@", "-v1", "-20"} {
		model, _, _ = strings.Cut(model, suffix)
	}
	for _, effort := range []string{"-low", "-medium", "-high", "-xhigh", "-thinking"} { // Cursor's names end in these
		model = strings.TrimSuffix(model, effort)
	}
	return model
}

// Cost returns what the usage costs at this price, in USD. The long rate applies only to prompts that are known to have
// passed this price's step, which may be higher than the one by which they were marked.
func (p Price) Cost(u Usage) float64 {
	input := float64(u.Input)*p.Input + float64(u.CacheRead)*p.CacheRead +
		float64(u.CacheWrite5m)*p.CacheWrite5m + float64(u.CacheWrite1h)*p.CacheWrite1h
	output := float64(u.Output) * p.Output
	if u.Long && p.IsLong(u.leastPrompt()) {
		input *= cmp.Or(p.LongFactor, 1)
		output *= cmp.Or(p.LongOutputFactor, p.LongFactor)
	}
	cost := (input + output) / 1e6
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
