package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"downshift/pkg/harness/claude"
	"downshift/pkg/install/hookfile"
	"downshift/pkg/jsonfile"
	"downshift/pkg/program"
	"downshift/pkg/smallfile"
	"downshift/pkg/wire"
)

// These choose the lifetime of the main conversation's prompt cache. Each variable beats the key.
const (
	ttlKey           = "promptCacheTtl"
	ttlVariable      = "CLAUDE_CODE_PROMPT_CACHE_TTL"
	shortTTLVariable = "FORCE_PROMPT_CACHING_5M"
)

// CacheTTL returns the setting for a lifetime of the prompt cache, and the file that takes it.
func (c Client) CacheTTL(project, ttl string) (hookfile.File, hookfile.Setting, error) {
	files, err := c.Files(project, nil)
	if err != nil {
		return hookfile.File{}, hookfile.Setting{}, err
	}
	return files[0], hookfile.Setting{Key: ttlKey, Value: ttl}, nil
}

// CacheTTLWarnings says what would keep a client that starts in dir from using the lifetime in the file at path.
func (Client) CacheTTLWarnings(dir, path, ttl string) []string {
	text, _ := smallfile.Read(path, jsonfile.Limit)
	warnings := hookfile.StrictWarning("Claude Code", path, text)
	overridden := func(by, where string) {
		warnings = append(warnings, fmt.Sprintf("%s, in %s, overrides this lifetime. Remove it to get %s.", by, where, ttl))
	}
	files := claude.SettingsFiles(dir)
	if value, where := variable(files, shortTTLVariable); wire.Truthy(value) && ttl != "5m" {
		overridden(shortTTLVariable, where)
	}
	if value, where := variable(files, ttlVariable); value != "" && value != ttl {
		overridden(ttlVariable, where)
	}
	if value, where := ttlAbove(files, path); value != "" && value != ttl {
		overridden(ttlKey, where)
	}
	return warnings
}

// ttlAbove returns the lifetime that wins among the settings files that beat the one at path, and its file.
func ttlAbove(files []string, path string) (value, where string) {
	for _, file := range slices.Backward(files) {
		if file == path || program.SameFile(file, path) {
			break
		}
		if value := jsonfile.Read(file).Get(ttlKey).Text(); value != "" {
			return value, file
		}
	}
	return "", ""
}

// variable returns the value that the client has for a variable, and where it is set. The settings files, of which the
// last wins, beat the environment.
func variable(files []string, name string) (value, where string) {
	for _, file := range slices.Backward(files) {
		if value := jsonfile.At(jsonfile.Read(file), "env", name); !value.Absent() {
			return strings.Trim(string(value), `"`), file
		}
	}
	return os.Getenv(name), "the environment"
}
