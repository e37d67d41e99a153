package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

func startsMaven(line string) bool { return line == "[INFO] Scanning for projects..." }

// mavenReader reads Maven with Surefire. Tests print unmarked between "Running Class" and that class's counts.
type mavenReader struct {
	goal    span // the latest "--- plugin:goal @ module ---", which says where a warning came from
	class   span
	name    uint64 // of the class that is running
	inClass bool
	active  bool
	failed  bool
}

func newMavenReader() Reader { return &mavenReader{} }

func (r *mavenReader) Idle() bool { return !r.active && !r.failed }

func (r *mavenReader) Read(line string, held Held) Verdict {
	text, isInfo := strings.CutPrefix(line, "[INFO] ")
	switch {
	case r.inClass:
		if v, ok := r.classResult(line, held); ok {
			return v
		}
	case strings.HasPrefix(line, "[ERROR] "):
		r.failed = true
	case isInfo && (!r.failed || strings.HasPrefix(text, "Running ")): // After a failure only further test classes are read.
		if v, ok := r.info(line, text, held); ok {
			return v
		}
	}
	r.goal.settle(held, Keep)
	r.class.settle(held, Keep)
	return Keep
}

// info reads a line of Maven's own, of which text is the part after "[INFO] ".
func (r *mavenReader) info(line, text string, held Held) (Verdict, bool) {
	switch {
	case startsMaven(line):
		r.active = true
		return Drop, true
	case strings.HasPrefix(text, "Running ") && strings.Count(text, " ") == 1:
		r.inClass = true
		r.name = match.HashOf(text[len("Running "):])
		return r.class.add(held, Open), true
	case strings.HasPrefix(text, "--- ") && strings.HasSuffix(text, " ---"):
		r.goal.settle(held, Drop)
		return r.goal.add(held, Spare), true
	case isMavenProgress(text):
		return Drop, true
	case text == "BUILD SUCCESS":
		r.goal.settle(held, Drop)
		r.active = false
	}
	return Keep, false
}

// classResult reads "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s - in Class".
func (r *mavenReader) classResult(line string, held Held) (Verdict, bool) {
	if !match.HasAnyPrefix(line, "[INFO] Tests run: ", "[WARNING] Tests run: ", "[ERROR] Tests run: ") {
		return Keep, false
	}
	sameClass := match.HashOf(line[strings.LastIndexByte(line, ' ')+1:]) == r.name
	r.inClass = !sameClass && strings.Contains(line, " in ")
	r.failed = r.failed || strings.HasPrefix(line, "[ERROR]")
	allPassed := strings.Contains(line, ", Failures: 0, Errors: 0, Skipped: 0, Time elapsed: ")
	noneRan := strings.HasPrefix(line, "[INFO] Tests run: 0,")
	if !sameClass || r.class.empty() || !allPassed || noneRan {
		return Keep, false
	}
	r.class.settle(held, Drop)
	return Drop, true
}

func isMavenProgress(text string) bool {
	return text == "" || text == " T E S T S" || match.ConsistsOf(text, '-') ||
		match.HasAnyPrefix(text, "Downloading from ", "Downloaded from ", "skip non existing resourceDirectory ",
			"Changes detected - recompiling the module!", "Nothing to compile - all classes are up to date") ||
		strings.HasPrefix(text, "Compiling ") && strings.Contains(text, " source file") ||
		strings.HasPrefix(text, "Copying ") && strings.Contains(text, " resource")
}
