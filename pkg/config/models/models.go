// Package models reads the models that the user names for a client whose files may not show which ones the account has.
package models

import (
	"errors"
	"strings"

	"downshift/pkg/config/configfile"
)

// Named is CLIENT.models.small and .mid in config.json, for each of routing.ClientsWithModels. No policy can set them.
type Named struct{ Small, Mid string }

// Setting returns the top-level key of config.json that fills m. The client is spelt as its folder is.
func (m *Named) Setting(client string) configfile.Setting {
	tiers := configfile.Object(configfile.Value("small", &m.Small, parseModel), configfile.Value("mid", &m.Mid, parseModel))
	return configfile.Setting{Key: client, Take: configfile.Object(configfile.Setting{Key: "models", Take: tiers})}
}

// Load returns the models that the user has named for a client in the project of dir, as far as they can be read.
func Load(client, dir string) (m Named) {
	c, _ := configfile.Load()
	c = c.In(dir)
	_ = c.Decode(m.Setting(client))
	return m
}

func parseModel(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return "", errors.New("must be a model's name, as the client spells it")
	}
	return text, nil
}
