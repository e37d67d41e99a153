package routing

import (
	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

// Catalog returns the user's overrides of tiers and prices.
func Catalog(c configfile.File) (catalog.Catalog, error) {
	var overrides catalog.Catalog
	err := c.Decode(models(&overrides))
	return overrides, err
}

// UserCatalog returns the overrides in config.json as far as they can be read, for a caller that cannot report a fault.
func UserCatalog() catalog.Catalog {
	c, _ := configfile.Load()
	overrides, _ := Catalog(c)
	return overrides
}

func models(into *catalog.Catalog) configfile.Setting {
	return configfile.Setting{Key: "models", Take: func(n configfile.Node) error {
		*into = catalog.Catalog{}
		return n.Members(func(name string, model configfile.Node) error {
			var o catalog.Override
			err := configfile.Object(
				configfile.Value("tier", &o.Tier, parseTier),
				configfile.Value("window", &o.Window, parseTokens),
				configfile.Setting{Key: "price", Take: price(&o.Price)},
			)(model)
			if key := catalog.Canonical(name); key != "" {
				(*into)[key] = o
			}
			return err
		})
	}}
}

// price takes a price. It must have all five amounts, because the tokens of a missing one would count as free.
func price(into **catalog.Price) func(configfile.Node) error {
	return func(n configfile.Node) error {
		p := catalog.Price{Input: -1, Output: -1, CacheRead: -1, CacheWrite5m: -1, CacheWrite1h: -1}
		err := configfile.Object(
			configfile.Value("input", &p.Input, parseAmount),
			configfile.Value("output", &p.Output, parseAmount),
			configfile.Value("cache_read", &p.CacheRead, parseAmount),
			configfile.Value("cache_write_5m", &p.CacheWrite5m, parseAmount),
			configfile.Value("cache_write_1h", &p.CacheWrite1h, parseAmount),
			configfile.Value("long_factor", &p.LongFactor, parseAmount),
			configfile.Value("long_output_factor", &p.LongOutputFactor, parseAmount),
			configfile.Value("long_above", &p.LongAbove, parseTokens),
			configfile.Value("fast_factor", &p.FastFactor, parseAmount),
		)(n)
		if err == nil && min(p.Input, p.Output, p.CacheRead, p.CacheWrite5m, p.CacheWrite1h) < 0 {
			err = n.Fault("needs input, output, cache_read, cache_write_5m and cache_write_1h, in USD per million tokens")
		}
		*into = &p
		return err
	}
}

func parseTokens(text string) (int64, error) {
	return configfile.ParseNumber[int64](text, 1, 1e9, "must be a whole number of tokens, such as 272000")
}

func parseAmount(text string) (float64, error) {
	return configfile.ParseNumber(text, 0, 1e6, "must be a number that is not negative, such as 2.5")
}
