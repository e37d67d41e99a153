package setup

import (
	"bytes"
	"embed"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/rawjson"
)

//go:embed plugin/*.js
var scripts embed.FS

// importLine matches a line with which a script imports code from a file beside it.
var importLine = regexp.MustCompile(`(?m)^import \{.*\} from "\./(.*)"`)

// RestoreMod is the name of ds-redact's second mod. It needs a later client than the first, and a client that refuses
// one mod still loads the others.
const RestoreMod = "ds-redact-restore"

// programLine starts the line of a mod's script that names its binary.
const programLine = "const PROGRAM = "

// ModFile is one file of a mod. Its path is relative to the mod's folder.
type ModFile struct {
	Path string
	Text []byte
}

// Mod returns the files of a binary's mod, the script first, or nil for a binary that has no mod. The script starts
// the binary as program.
//
// The script has the shared code in place of its imports. A mod is thus updated by replacing one file, and has the same
// files for every release of ds-setup and ds-doctor.
func Mod(binary, program string) []ModFile { return namedMod(binary, binary, program) }

func namedMod(name, binary, program string) []ModFile {
	script, err := scripts.ReadFile("plugin/" + strings.TrimPrefix(name, "ds-") + ".js")
	isMod := err == nil && bytes.Contains(script, []byte("export const register"))
	if !isMod {
		return nil
	}
	script = importLine.ReplaceAllFunc(script, func(line []byte) []byte {
		shared, _ := scripts.ReadFile("plugin/" + string(importLine.FindSubmatch(line)[1]))
		return bytes.TrimSpace(importLine.ReplaceAll(shared, nil)) // the mod itself must import what shared code needs
	})
	script = bytes.Replace(script,
		append([]byte(programLine), rawjson.String(binary)...),
		append([]byte(programLine), rawjson.String(program)...), 1)
	description := fmt.Sprintf("Passes events to %s. Written by ds-setup; remove it with ds-setup --without %s.",
		binary, strings.TrimPrefix(binary, "ds-"))
	if name == SessionMod {
		description = "Serves /downshift. Written by ds-setup; remove it with ds-setup --uninstall."
	}
	manifest := fmt.Appendf(nil, `{
  "name": %q,
  "version": "1.0.0",
  "description": %q,
  "author": { "name": "Downshift" },
  "license": "Apache-2.0"
}
`, name, description)
	return []ModFile{
		{filepath.Join("hooks", "register.js"), script},
		{filepath.Join("hooks", "hooks.json"), []byte(`{ "modules": ["./register.js"] }` + "\n")},
		{filepath.Join(".claude-plugin", "plugin.json"), manifest},
	}
}

// ModProgram returns the program that a mod's script starts.
func ModProgram(script []byte) string {
	_, rest, _ := bytes.Cut(script, []byte(programLine))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	value, _ := rawjson.Parse(line)
	return value.Text()
}

// The lines of a protector's script that depend on its scope, as the source has them.
const (
	noFallback   = `const FALLBACK = ""`
	notInProject = "const IN_PROJECT = false"
)

var (
	fallbackLine  = regexp.MustCompile(`(?m)^const FALLBACK = .*`)
	inProjectLine = regexp.MustCompile(`(?m)^const IN_PROJECT = .*`)
)

// forScope tells a protector's script that it is a project's, or else where to look for its binary second.
func forScope(script []byte, inProject bool) []byte {
	if inProject {
		return inProjectLine.ReplaceAllLiteral(script, []byte("const IN_PROJECT = true"))
	}
	fallback := rawjson.String(hookfile.Fallback(ModProgram(script)))
	return fallbackLine.ReplaceAllLiteral(script, append([]byte("const FALLBACK = "), fallback...))
}

// WithoutScope returns a script as [Mod] makes it, whichever scope and machine it was written for.
func WithoutScope(script []byte) []byte {
	script = fallbackLine.ReplaceAllLiteral(script, []byte(noFallback))
	return inProjectLine.ReplaceAllLiteral(script, []byte(notInProject))
}

// ModFallback returns the program that a mod's script starts when its first is missing, or "".
func ModFallback(script []byte) string {
	value, _ := rawjson.Parse(bytes.TrimPrefix(fallbackLine.Find(script), []byte("const FALLBACK = ")))
	return value.Text()
}
