package setup

import (
	"bytes"
	_ "embed"
	"regexp"

	"downshift/pkg/rawjson"
)

//go:embed bridge.js
var bridge []byte

// programsLine starts the line of the plugin that names its binaries.
const programsLine = "const PROGRAMS = "

// Bridge returns our plugin's script. The object says how to start each tool, by the tool's name.
func Bridge(programs rawjson.Object) []byte {
	return bytes.Replace(bridge, []byte(programsLine+"{}"), append([]byte(programsLine), programs.Value()...), 1)
}

// BridgePrograms returns the object with which a script was made.
func BridgePrograms(script []byte) rawjson.Object {
	_, rest, _ := bytes.Cut(script, []byte("\n"+programsLine))
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	value, _ := rawjson.Parse(line)
	return value.Object()
}

var fallbacksLine = regexp.MustCompile(`(?m)^const FALLBACKS = .*`)

// forScope tells a script that it is a project's, or else where to look for its binaries second.
func forScope(script []byte, inProject bool, fallbacks rawjson.Object) []byte {
	if inProject {
		return bytes.Replace(script, []byte("const IN_PROJECT = false"), []byte("const IN_PROJECT = true"), 1)
	}
	if fallbacks == nil {
		return script
	}
	return fallbacksLine.ReplaceAllLiteral(script, append([]byte("const FALLBACKS = "), fallbacks.Value()...))
}
