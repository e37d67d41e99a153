package edits

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"downshift/cmd/ds-guard/internal/naming"
)

// criticalWords, in a key, mark a setting that protects something or that a service cannot start without.
var criticalWords = []string{
	"auth", "authentication", "authorization", "oauth", "jwt", "password", "secret", "secrets", "credentials", "token", "key",
	"tls", "ssl", "https", "certificate", "encryption", "encrypt", "encrypted",
	"csrf", "cors", "security", "permissions", "rbac", "firewall",
	"database", "db", "dsn", "datasource", "backup", "backups", "retention", "protection",
	"volumes", "replicas", "limits", "healthcheck", "probe",
}

// listWords mark a part of a file that only lists things, whatever their names.
var listWords = []string{"dependencies", "packages", "scripts", "keywords", "paths", "schemas", "messages"}

func critical(key string) bool {
	// A bare "key" is how lists and caches name their items.
	return naming.HasWord(strings.TrimSuffix("."+key, ".key"), criticalWords...) && !naming.HasWord(key, listWords...)
}

// A position says which way a setting that is a switch is set.
type position int

const (
	notASwitch position = iota
	protective
	unprotective
)

func positionOf(key string, values []string) position {
	// A switch such as skip_verify protects when it is off.
	on, off := protective, unprotective
	if naming.HasWord(lastPart(key), "disable", "disabled", "skip", "insecure", "no", "bypass", "ignore") {
		on, off = off, on
	}
	switch strings.ToLower(strings.Join(values, ",")) {
	case "true", "1", "on", "yes", "enabled", "require", "required", "verify-full", "verify-ca", "strict":
		return on
	case "false", "0", "off", "no", "disable", "disabled", "none":
		return off
	}
	return notASwitch
}

func lastPart(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

// identity returns what a setting is recognised by after a move to another key. That is its first value, but a switch
// has too few values for that, so its name counts too.
func identity(key string, values []string) string {
	if positionOf(key, values) != notASwitch {
		return fmt.Sprint(lastPart(key), critical(key), values)
	}
	return values[0]
}

// removed returns the critical keys that are gone or switched off, and whether most of the file's keys are gone.
func removed(before, after settings) (keys []string, most bool) {
	// A value that has only moved to a new key is not lost.
	moved := map[string]bool{}
	for key, values := range after {
		if before[key] == nil {
			moved[identity(key, values)] = true
		}
	}
	gone := 0
	for _, key := range slices.Sorted(maps.Keys(before)) {
		was := positionOf(key, before[key])
		lost := after[key] == nil && !moved[identity(key, before[key])]
		if lost {
			gone++
		}
		protectionLost := lost && was != unprotective
		switchedOff := was == protective && positionOf(key, after[key]) == unprotective
		if (protectionLost || switchedOff) && critical(key) {
			keys = append(keys, key)
		}
	}
	return keys, gone >= 5 && gone > len(before)/2 && len(after) < len(before)/2
}

// changed returns the keys under any of the roots whose values differ.
func changed(before, after settings, roots []string) (keys []string) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		root, _, _ := strings.Cut(key, ".")
		if slices.Contains(roots, root) && !slices.Equal(before[key], after[key]) {
			keys = append(keys, key)
		}
	}
	return keys
}
