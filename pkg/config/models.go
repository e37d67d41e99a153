package config

import "downshift/pkg/catalog"

// Catalog returns the user's overrides of tiers and prices.
func (c Config) Catalog() (catalog.Catalog, error) {
	var overrides catalog.Catalog
	err := c.decode(models(&overrides))
	return overrides, err
}

func models(into *catalog.Catalog) setting {
	return setting{"models", func(n node) error {
		*into = catalog.Catalog{}
		return n.members(func(name string, model node) error {
			var o catalog.Override
			err := object(setting{"tier", scalar(&o.Tier, parseTier)}, setting{"price", price(&o.Price)})(model)
			if key := catalog.Canonical(name); key != "" {
				(*into)[key] = o
			}
			return err
		})
	}}
}

// price takes a price. It must have all five amounts, because the tokens of a missing one would count as free.
func price(into **catalog.Price) func(node) error {
	return func(n node) error {
		p := catalog.Price{Input: -1, Output: -1, CacheRead: -1, CacheWrite5m: -1, CacheWrite1h: -1}
		err := object(
			setting{"input", scalar(&p.Input, parseAmount)},
			setting{"output", scalar(&p.Output, parseAmount)},
			setting{"cache_read", scalar(&p.CacheRead, parseAmount)},
			setting{"cache_write_5m", scalar(&p.CacheWrite5m, parseAmount)},
			setting{"cache_write_1h", scalar(&p.CacheWrite1h, parseAmount)},
			setting{"long_factor", scalar(&p.LongFactor, parseAmount)},
			setting{"fast_factor", scalar(&p.FastFactor, parseAmount)},
		)(n)
		if err == nil && min(p.Input, p.Output, p.CacheRead, p.CacheWrite5m, p.CacheWrite1h) < 0 {
			err = n.fault("needs input, output, cache_read, cache_write_5m and cache_write_1h, in USD per million tokens")
		}
		*into = &p
		return err
	}
}

func parseAmount(text string) (float64, error) {
	return parseNumber(text, 0, 1e6, "must be a number that is not negative, such as 2.5")
}
