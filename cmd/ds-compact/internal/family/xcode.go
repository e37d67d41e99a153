package family

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// xcodePlanning has the steps that belong to no target.
var xcodePlanning = [...]string{
	"ComputePackagePrebuildTargetDependencyGraph", "ComputeTargetDependencyGraph", "CreateBuildRequest", "CreateBuildOperation",
	"CreateBuildDescription", "SendProjectDescription", "GatherProvisioningInputs", "CreateBuildDirectory", "ExecuteExternalTool",
	"ClangStatCache", "SwiftExplicitDependencyGeneratePcm", "SwiftExplicitDependencyCompileModuleFromInterface",
}

// isXcodeStep matches the heading of a step, such as "Ld /shop/Shop normal (in target 'Shop' from project 'Shop')".
// Diagnostics have the same ending, but start with a path or "warning:".
func isXcodeStep(line string) bool {
	if line == "" || line[0] < 'A' || line[0] > 'Z' {
		return false
	}
	inTarget := strings.HasSuffix(line, "')") && strings.Contains(line, " (in target '")
	named := inTarget || line == "Prepare packages" || slices.Contains(xcodePlanning[:], match.FirstWord(line))
	return named && !strings.Contains(line, ": ")
}

// xcodeReader reads xcodebuild's steps: a heading, the commands indented under it, and an empty line. A step is dropped
// unless something else follows it, in which case it says where that came from.
type xcodeReader struct {
	step   span
	inStep bool
}

func (r *xcodeReader) read(line string, held Held) Verdict {
	switch {
	case isXcodeStep(line):
		r.end(held, Drop)
		r.inStep = true
		return r.step.add(held, Spare)
	case r.inStep && isXcodeStepDetail(line):
		return r.step.add(held, Spare)
	case isXcodeProgress(line):
		r.end(held, Drop)
		return Drop
	case strings.HasPrefix(line, "** ") && strings.HasSuffix(line, " SUCCEEDED **"):
		r.end(held, Drop)
	}
	r.end(held, Keep)
	return Keep
}

// end settles the step under way.
func (r *xcodeReader) end(held Held, v Verdict) {
	r.step.settle(held, v)
	r.inStep = false
}

// isXcodeStepDetail matches the lines that a step prints when all is well.
func isXcodeStepDetail(line string) bool {
	indent, text := match.Indented(line)
	if text == "" || strings.HasSuffix(line, ": replacing existing signature") {
		return true
	}
	isCommand := match.HasAnyPrefix(text, "/", "cd /", "builtin-", "write-file ") && !strings.Contains(text, ": ")
	return indent == 4 && (isCommand || match.HasAnyPrefix(text, "export ", "Signing Identity: "))
}

func isXcodeProgress(line string) bool {
	isTimer := strings.Contains(line, "] [MT] IDETestOperationsObserverDebug: ") &&
		match.HasAnySuffix(line, " -- start", " -- end", " -- Testing started completed.")
	return isTimer || match.HasAnyPrefix(line, "Build description signature: ", "Build description path: ")
}
