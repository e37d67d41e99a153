// Package catalog names the tiers, efforts, task classes and risks, and knows the tier and the price of a model.
//
// The zero [Catalog] holds the built-in table; a user's config.json adds to it and overrides it.
package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// specialities mark a model that has a family's name but cannot do an agent's work.
var specialities = [...]string{"image", "tts", "audio", "live", "realtime", "transcribe", "embedding", "search"}

// Override is what a user says about one model id or one family.
type Override struct {
	Tier  Tier
	Price *Price
	// Window is the size of its context in tokens, or 0.
	Window int64
}

// Catalog is a user's overrides, by the [Canonical] name of a model or a family, over the built-in table.
type Catalog map[string]Override

// Tier returns a model's tier, or NoTier. The model may be an alias or a full id, in any provider's spelling.
func (c Catalog) Tier(model string) Tier {
	f := familyOf(model)
	model = Canonical(model)
	bare := model[strings.LastIndexByte(model, '/')+1:] // without a provider, as in "openai/gpt-5.5"
	for _, key := range []string{model, bare, f.name} {
		if o := c[key]; o.Tier != NoTier {
			return o.Tier
		}
	}
	for _, row := range tierRows() {
		if row.vendor == none && row.name == bare {
			return row.tier
		}
	}
	return f.tier
}

// Window returns the number of tokens that a model's context is sure to hold. What an alias stands for depends on the
// client's version and on the account, so a Claude model counts as the smallest in use, and any other as smaller still.
func (c Catalog) Window(model string) int64 {
	f := familyOf(model)
	switch set := cmp.Or(c[Canonical(model)].Window, c[f.name].Window); {
	case set != 0:
		return set
	case strings.HasSuffix(strings.ToLower(model), "[1m]"):
		return 1_000_000
	case f.vendor == "claude":
		return 200_000
	}
	return 128_000
}

// Canonical returns a model's name in lower case and without a context-size suffix such as "[1m]".
func Canonical(model string) string {
	model, _, _ = strings.Cut(model, "[")
	return strings.ToLower(strings.TrimSpace(model))
}

// Family returns the name of a model's family, such as "haiku", or "".
func Family(model string) string { return familyOf(model).name }

func familyOf(model string) tierRow {
	words := strings.FieldsFunc(Canonical(model), func(r rune) bool { return r < 'a' || r > 'z' })
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(specialities[:], word) }) {
		return tierRow{}
	}
	for _, f := range tierRows() {
		// Other vendors' models borrow these names ("qwen3-opus-distill"), so the name alone must be the whole id.
		isVendors := len(words) == 1 || slices.Contains(words, f.vendor)
		if f.vendor != none && isVendors && slices.Contains(words, f.name) {
			return f
		}
	}
	return tierRow{}
}
