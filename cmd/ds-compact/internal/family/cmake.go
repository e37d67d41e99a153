package family

import (
	"slices"
	"strings"
)

var cmakeBuild = Family{Name: "cmake", newReader: newScriptReader}

// cmakeOtherTargets are refused. Any other CMake target is nearly always a program or library, whatever its name.
var cmakeOtherTargets = []string{
	"help", "install", "install/strip", "uninstall", "deploy", "publish", "run", "serve", "watch", "edit_cache",
}

func recogniseCMake(args []string) (*Family, string) {
	if len(args) == 0 || args[0] != "--build" {
		return nil, reasonUnknown
	}
	var native []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, native = args[:i], args[i+1:]
	}
	if f, reason := accept(&cmakeBuild, native, makeRefusals); f == nil {
		return nil, reason
	}
	for _, arg := range slices.Concat(args[min(2, len(args)):], native) {
		name := strings.TrimPrefix(arg, "--target=")
		if slices.Contains(cmakeOtherTargets, name) {
			return nil, reasonTask
		}
	}
	return accept(&cmakeBuild, args, nil)
}

// isCMakeStep matches a step of CMake's makefiles, "[ 25%] Building C object a.o", or of Ninja, "[1/4] Building ...".
func isCMakeStep(line string) bool {
	if line[0] != '[' {
		return strings.HasPrefix(line, "Consolidate compiler generated dependencies of target ") ||
			strings.HasPrefix(line, "Scanning dependencies of target ")
	}
	step, last, ok := cutCMakeProgress(line)
	return ok && !last && hasAnyPrefix(step, "Building ", "Linking ", "Built target ", "Automatic MOC ", "Scanning ")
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
	if n, total, rest, isFraction := cutFraction(line[1:]); isFraction {
		step, ok = strings.CutPrefix(rest, "] ")
		return step, n == total, ok
	}
	percent, rest, isNumber := cutNumber(line[1:])
	step, ok = strings.CutPrefix(rest, "%] ")
	return step, percent == 100 && strings.HasPrefix(step, "Built target "), ok && isNumber
}
