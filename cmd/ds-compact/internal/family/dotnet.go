package family

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// dotnetPassWords has the word before a passing test in each language of the .NET SDK, which follows the system's.
var dotnetPassWords = [...]string{
	"Passed", "Aprovado", "Başarılı", "Bestanden", "Correctas", "Powodzenie", "Réussi", "Superato", "Úspěšné", "Пройден",
	"成功", "已通过", "已通過", "통과",
}

func startsDotnet(line string) bool {
	isTestRun := strings.HasPrefix(line, "Test run for ") && strings.Contains(line, ".dll")
	return isTestRun || isDotnetStep(line) || isDotnetPass(line)
}

// dotnetReader reads the restore and build steps of the .NET SDK, and the results of VSTest's console logger. The
// logger prints a test's report, which is its error or its text, under its result.
type dotnetReader struct {
	pass        span // the previous line, if it was a pass; it names the test whose report may follow
	afterResult bool
	inReport    bool
	// mayResume is set in a report after a stack frame or two empty lines, which are the ways in which a report ends.
	mayResume  bool
	afterBlank bool
}

func newDotnetReader() Reader { return &dotnetReader{} }

func (r *dotnetReader) Idle() bool { return !r.inReport && !r.afterResult }

func (r *dotnetReader) join() {} // Each line that the reader drops is unmistakable by itself.

func (r *dotnetReader) Read(line string, held Held) Verdict {
	indent, text := match.Indented(line)
	startsReport := r.afterResult && indent == 2 && match.HasAnySuffix(text, ":", "：")
	if startsReport {
		r.pass.settle(held, Keep)
		r.inReport = true
	}
	r.pass.settle(held, Drop)
	isResult := indent == 2 && (hasDotnetTime(text) || strings.HasPrefix(text, "Failed "))
	if r.mayResume && isResult || match.HasAnyPrefix(line, "Failed!  - ", "Passed!  - ", "Total tests: ") {
		r.inReport = false
	}
	isFrame := indent >= 3 && strings.HasPrefix(text, "at ")
	r.mayResume = isFrame || line == "" && r.afterBlank
	r.afterBlank = line == ""
	r.afterResult = isResult
	switch {
	case r.inReport:
		return Keep
	case isDotnetPass(line):
		return r.pass.add(held, Spare)
	case isDotnetStep(line) || isDotnetTestProgress(line):
		return Drop
	}
	return Keep
}

// isDotnetPass matches "  Passed Shop.CartTests.Adds [3 ms]".
func isDotnetPass(line string) bool {
	indent, text := match.Indented(line)
	return indent == 2 && hasDotnetTime(text) && slices.Contains(dotnetPassWords[:], match.FirstWord(text))
}

// hasDotnetTime reports whether text ends in a time such as " [3 ms]", " [< 1 ms]" or " [1 m 2 s]".
func hasDotnetTime(text string) bool {
	if !match.HasAnySuffix(text, " ms]", " s]", " m]", " h]") {
		return false
	}
	return strings.HasSuffix(strings.TrimRight(text, "0123456789 <hms]"), " [")
}

func isDotnetStep(line string) bool {
	indent, text := match.Indented(line)
	if indent != 2 {
		return false
	}
	restored := strings.HasPrefix(text, "Restored ") && strings.Contains(text, "proj (in ")
	built := match.HasAnySuffix(text, ".dll", ".exe") && strings.HasPrefix(text[len(match.FirstWord(text)):], " -> ")
	upToDate := strings.HasSuffix(text, " projects are up-to-date for restore.")
	return restored || built || upToDate || text == "Determining projects to restore..."
}

// isDotnetTestProgress matches what VSTest and xUnit print on their way to the tests.
func isDotnetTestProgress(line string) bool {
	if rest, ok := strings.CutPrefix(line, "[xUnit.net "); ok {
		return match.HasAnyPrefix(strings.TrimLeft(rest, "0123456789:."), "]   Discovering: ", "]   Discovered:  ", "]   Finished:    ")
	}
	matched := strings.HasPrefix(line, "A total of ") && strings.HasSuffix(line, " test files matched the specified pattern.")
	return matched || line == "Starting test execution, please wait..."
}
