package setup

import (
	"downshift/pkg/install/hookfile"
	"downshift/pkg/tools"
	"downshift/pkg/tools/needs"
)

// ModOnly reports whether a tool has no command hook, so that its mod alone registers it.
func ModOnly(tool tools.Tool) bool { return len(needs.Of(tool).Events) == 0 && !tool.InChain() }

// ScriptProgram returns the program that the script of a tool's mod starts. For a script that is damaged, or that names
// some other program, it returns the name of the tool's binary.
func ScriptProgram(tool tools.Tool, script []byte) string {
	program := ModProgram(script)
	if named, _ := tools.Of(program); named != tool {
		return tool.Binary()
	}
	return program
}

// registeringScript is the format of the script of a [ModOnly] tool. Like any mod's file it is all ours.
type registeringScript struct {
	hookfile.Whole
	tool tools.Tool
}

// Programs implements [hookfile.Inspector].
func (s registeringScript) Programs(text []byte) tools.Programs {
	if text == nil {
		return nil
	}
	return tools.Programs{s.tool: ScriptProgram(s.tool, text)}
}

// Warnings implements [hookfile.Inspector].
func (registeringScript) Warnings(string, []byte) []string { return nil }
