package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// gradleReader reads Gradle's plain console, which indents what tests print.
type gradleReader struct {
	task   span // the latest task, which heads any output of its own
	passed bool // the previous line was a passing test
	failed bool
}

func (r *gradleReader) Idle() bool { return false }

func (r *gradleReader) Read(line string, held Held) Verdict {
	if r.failed {
		return Keep
	}
	passed := r.passed
	r.passed = false
	switch {
	case line == "" && passed:
		return Drop
	case line == "" && !r.task.empty():
		return r.task.add(held, Spare)
	case isGradleTask(line):
		r.task.settle(held, Drop)
		return r.task.add(held, Spare)
	case strings.HasSuffix(line, " PASSED") && line[0] != ' ' && strings.Contains(line, " > "):
		r.passed = true
		return Drop
	case match.HasAnyPrefix(line, "> Task :", "BUILD SUCCESSFUL"):
		r.task.settle(held, Drop)
	case strings.HasPrefix(line, "FAILURE: "):
		r.failed = true
	}
	r.task.settle(held, Keep)
	return Keep
}

// isGradleTask matches "> Task :app:compileJava UP-TO-DATE", which Gradle 4.4 prints without "> Task ". A test task
// with an outcome is no match, as that is the only sign that no test ran.
func isGradleTask(line string) bool {
	line = strings.TrimPrefix(line, "> Task ")
	if !strings.HasPrefix(line, ":") {
		return false
	}
	path, outcome, _ := strings.Cut(line, " ")
	switch outcome {
	case "":
		return true
	case "UP-TO-DATE", "NO-SOURCE", "FROM-CACHE":
		return !match.HasAnySuffix(path, ":test", "Test")
	}
	return false
}
