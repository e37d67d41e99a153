// Package config has the settings in the user's config.json and a project's .downshift/policy.json.
//
// Start with [Load] or [FindPolicy]. Each binary then decodes only its own settings, so a mistake in one tool's
// section does not stop another. Unknown keys are ignored, because the binaries are updated separately.
//
// To add a setting, give it a line in its tool's file here, and one in docs/configuration.md, which a test holds to the code.
//
// ds-route does not link this package: it needs only [configfile] and [routing].
package config

import (
	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
	"downshift/pkg/config/routing"
)

// Config is the user's config.json.
type Config struct{ configfile.File }

// Policy is a project's policy.json. It arrives with a clone, so it can only tighten.
type Policy struct{ configfile.File }

// Load reads config.json from the state directory. Without that file every setting has its default.
func Load() (Config, error) {
	f, err := configfile.Load()
	return Config{f}, err
}

// FindPolicy reads the nearest .downshift/policy.json in or above dir.
func FindPolicy(dir string) (Policy, error) {
	f, err := configfile.FindPolicy(dir)
	return Policy{f}, err
}

// Route returns ds-route's settings: the environment over the file over the defaults.
func (c Config) Route() (routing.Settings, error) { return routing.Decode(c.File) }

// Catalog returns the user's overrides of tiers and prices.
func (c Config) Catalog() (catalog.Catalog, error) { return routing.Catalog(c.File) }
