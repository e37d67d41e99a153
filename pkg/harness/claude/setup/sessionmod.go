package setup

import (
	"strings"

	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
)

// SessionMod is the name of the mod that serves /downshift and shows which results were shortened. It belongs to no one
// tool, and is set up with any.
const SessionMod = "ds-session"

// statsBinary is the program that [SessionMod] starts.
const statsBinary = "ds-stats"

// SessionModFiles is [ModFiles] for [SessionMod]. program is how to start ds-stats.
func SessionModFiles(dir, program string) []hookfile.File {
	return modFiles(dir, SessionMod, statsBinary, program)
}

// statsProgram names ds-stats as the tools are named: bare, or by a path in their folder. With no tools it returns "".
func statsProgram(programs tools.Programs) string {
	for _, tool := range tools.All() {
		program := programs[tool]
		if at := strings.LastIndex(program, tool.Binary()); at >= 0 {
			return program[:at] + statsBinary + program[at+len(tool.Binary()):]
		}
	}
	return ""
}
