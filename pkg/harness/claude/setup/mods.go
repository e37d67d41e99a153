package setup

import (
	"bytes"
	"embed"
	"fmt"
	"path/filepath"
	"strings"

	"downshift/pkg/rawjson"
)

//go:embed plugin/route.js plugin/compact.js plugin/redact.js plugin/cache.js
var scripts embed.FS

//go:embed plugin/claims.js
var claims []byte

// claimsImport is the line with which each script imports the code that the mods share.
const claimsImport = `import { Claims } from "./claims.js"`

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
// The script has the shared code in place of its import. A mod is thus updated by replacing one file, and has the same
// files for every release of ds-setup and ds-doctor.
func Mod(binary, program string) []ModFile {
	tool := strings.TrimPrefix(binary, "ds-")
	script, err := scripts.ReadFile("plugin/" + tool + ".js")
	if err != nil {
		return nil
	}
	script = bytes.Replace(script, []byte(claimsImport), bytes.TrimSpace(claims), 1)
	script = bytes.Replace(script,
		append([]byte(programLine), rawjson.String(binary)...),
		append([]byte(programLine), rawjson.String(program)...), 1)
	manifest := fmt.Appendf(nil, `{
  "name": %q,
  "version": "1.0.0",
  "description": "Passes events to %s. Written by ds-setup; remove it with ds-setup --without %s.",
  "author": { "name": "Downshift" },
  "license": "Apache-2.0"
}
`, binary, binary, tool)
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
