// Package named makes targets of the models that the user names for a client in config.json.
package named

import (
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config/routing"
	"downshift/pkg/hook"
)

// Targets returns the models named for the client with the given folder, in the project of dir. The client's row in
// clients.txt must end in "models".
func Targets(client, dir string) []hook.Target {
	m := routing.UserModels(client, dir)
	both := []hook.Target{{Name: m.Small, Tier: catalog.Small}, {Name: m.Mid, Tier: catalog.Mid}}
	return slices.DeleteFunc(both, func(t hook.Target) bool { return t.Name == "" })
}
