package family

import (
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// isCMakeStep matches a step of CMake's makefiles, "[ 25%] Building C object a.o", or of Ninja, "[1/4] Building ...".
func isCMakeStep(line string) bool {
	if line[0] != '[' {
		return strings.HasPrefix(line, "Consolidate compiler generated dependencies of target ") ||
			strings.HasPrefix(line, "Scanning dependencies of target ")
	}
	step, last, ok := cutCMakeProgress(line)
	return ok && !last && match.HasAnyPrefix(step, "Building ", "Linking ", "Built target ", "Automatic MOC ", "Scanning ")
}

// isCMakeEnd matches the line that shows that the build reached its end.
func isCMakeEnd(line string) bool {
	_, last, ok := cutCMakeProgress(line)
	return ok && last
}

func cutCMakeProgress(line string) (step string, last, ok bool) {
	if !strings.HasPrefix(line, "[") {
		return "", false, false
	}
	if n, total, rest, isFraction := match.CutFraction(line[1:]); isFraction {
		step, ok = strings.CutPrefix(rest, "] ")
		return step, n == total, ok
	}
	percent, rest, isNumber := match.CutNumber(line[1:])
	step, ok = strings.CutPrefix(rest, "%] ")
	return step, percent == 100 && strings.HasPrefix(step, "Built target "), ok && isNumber
}
