package doctor

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/harness/copilot"
	"downshift/pkg/harness/internal/commented"
	"downshift/pkg/hookline"
	"downshift/pkg/hookline/spell"
	"downshift/pkg/install/checkup"
	"downshift/pkg/tools"
)

// checkOtherFiles finds hooks of ours that were registered by hand, in files which the rule for duplicates does not read.
func checkOtherFiles(x *checkup.Exam) {
	if copilot.Dir() == "" {
		return
	}
	others := []string{filepath.Join(copilot.Dir(), "settings.json"), filepath.Join(x.Dir, ".github", "copilot", "settings.json")}
	registered := tools.Programs{}
	for _, ours := range []string{copilot.HooksFile(""), copilot.HooksFile(x.Dir)} {
		maps.Copy(registered, programsIn(ours))
		beside := slices.DeleteFunc(hookFilesIn(filepath.Dir(ours)), func(path string) bool { return path == ours })
		others = append(others, beside...)
	}
	for _, path := range others {
		for _, line := range linesIn(path) {
			command, ours := hookline.Parse(line)
			if !ours {
				continue
			}
			tool := command.Tool()
			if registered[tool] != "" {
				x.Warn(fmt.Sprintf("Remove the hook %q from %s", line, path), "%s also starts %s, so it acts twice", path, tool.Binary())
			} else if !tool.Facts().Protector && !strings.HasSuffix(line, copilot.HookTail) {
				x.Warn(fmt.Sprintf("Change %q to %q in %s", line, line+copilot.HookTail, path),
					"%s starts %s by a line that denies calls when the binary is missing", path, tool.Binary())
			}
		}
	}
}

func hookFilesIn(dir string) (paths []string) {
	files, _ := os.ReadDir(dir)
	for _, f := range files {
		if filepath.Ext(f.Name()) == ".json" {
			paths = append(paths, filepath.Join(dir, f.Name()))
		}
	}
	return paths
}

// programsIn returns the tools that a file's hooks start.
func programsIn(path string) tools.Programs {
	programs := tools.Programs{}
	for _, line := range linesIn(path) {
		if command, ours := hookline.Parse(copilot.BareLine(line)); ours {
			maps.Copy(programs, spell.Programs(command))
		}
	}
	return programs
}

// linesIn returns the command lines of a file's hooks. A hook may have a line for each shell in place of "command".
func linesIn(path string) (lines []string) {
	for _, event := range commented.Read(path).Get("hooks").Object() {
		for _, h := range hookline.List(event.Value) {
			lines = append(lines, h.Line)
		}
		for h := range event.Value.Elements() {
			lines = append(lines, h.Object().Get("bash").Text(), h.Object().Get("powershell").Text())
		}
	}
	return lines
}
