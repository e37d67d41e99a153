package routing

import (
	"errors"
	"strings"

	"downshift/pkg/config/configfile"
)

// NamedModels are the models that the user names for a client whose files may not show which ones the account has.
// They are CLIENT.models.small and .mid in config.json, for each of [ClientsWithModels]. No policy can set them.
type NamedModels struct{ Small, Mid string }

// Setting returns the top-level key of config.json that fills m. The client is spelt as its folder is.
func (m *NamedModels) Setting(client string) configfile.Setting {
	tiers := configfile.Object(configfile.Value("small", &m.Small, parseModel), configfile.Value("mid", &m.Mid, parseModel))
	return configfile.Setting{Key: client, Take: configfile.Object(configfile.Setting{Key: "models", Take: tiers})}
}

// UserModels returns the models that the user has named for a client in the project of dir, as far as they can be read.
func UserModels(client, dir string) (m NamedModels) {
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
