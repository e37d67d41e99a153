// Package named makes targets of the models that the user names for a client in config.json.
package named

import (
	"slices"

	"downshift/pkg/catalog"
	"downshift/pkg/config/models"
	"downshift/pkg/hook"
)

// Targets returns the models named for the client with the given folder, in the project of dir. The client's row in
// clients.txt must end in "models".
func Targets(client, dir string) []hook.Target {
	m := models.Load(client, dir)
	both := []hook.Target{{Name: m.Small, Tier: catalog.Small}, {Name: m.Mid, Tier: catalog.Mid}}
	return slices.DeleteFunc(both, func(t hook.Target) bool { return t.Name == "" })
}

// Missing returns why no subagent of a client can move if it has no such targets, and otherwise "".
func Missing(client string, targets []hook.Target) string {
	if len(targets) > 0 {
		return ""
	}
	return "no file lists the account's models, and you have named none: " + Command(client)
}

// Command returns the command by which the user names a model for the client.
func Command(client string) string { return "ds-setup config set " + client + ".models.small NAME" }
