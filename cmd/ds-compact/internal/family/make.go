package family

import (
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/match"
)

// stepReader reads the steps that build tools announce. A step is dropped unless output follows it, in which case
// it says where that output came from and with which flags.
type stepReader struct {
	step span
	// directories are the "Entering directory" lines of the makes under way, which explain relative paths.
	directories []makeDirectory
	continued   bool // the previous line ended in a backslash
}

type makeDirectory struct {
	path uint64
	line span
}

func (r *stepReader) Read(line string, held Held) Verdict {
	continued := r.continued
	r.continued = strings.HasSuffix(line, `\`)
	if line == "" || continued || r.continued {
		r.keepContext(held)
		return Keep
	}
	switch {
	case strings.HasPrefix(line, "make") || strings.HasPrefix(line, "gmake"):
		if v, ok := r.directory(line, held); ok {
			return v
		}
	case isCMakeStep(line) || isQuietCommand(line):
		r.step.settle(held, Drop)
		return r.step.add(held, Spare)
	case isCMakeEnd(line):
		r.step.settle(held, Drop)
	}
	r.keepContext(held)
	return Keep
}

// keepContext keeps the step and the directories that say where a line of output came from.
func (r *stepReader) keepContext(held Held) {
	r.step.settle(held, Keep)
	for i := range r.directories {
		r.directories[i].line.settle(held, Keep)
	}
}

// directory reads "make[1]: Entering directory '/src'" and its Leaving form. The pair is kept or dropped together.
func (r *stepReader) directory(line string, held Held) (Verdict, bool) {
	_, message, _ := strings.Cut(line, ": ")
	if path, ok := strings.CutPrefix(message, "Entering directory "); ok && len(r.directories) < maxDepth {
		entered := makeDirectory{path: match.HashOf(path)}
		entered.line.add(held, Spare)
		r.directories = append(r.directories, entered)
		return Spare, true
	}
	path, ok := strings.CutPrefix(message, "Leaving directory ")
	// Parallel makes leave in any order.
	for i := len(r.directories) - 1; ok && i >= 0; i-- {
		if entered := r.directories[i]; entered.path == match.HashOf(path) {
			r.directories = slices.Delete(r.directories, i, i+1)
			if entered.line.empty() {
				return Keep, true
			}
			entered.line.settle(held, Drop)
			return Drop, true
		}
	}
	return Keep, false
}

// isQuietCommand matches make's echo of one compiler or archiver command.
func isQuietCommand(line string) bool {
	line = strings.TrimPrefix(strings.TrimPrefix(line, "ccache "), "sccache ")
	program := match.FirstWord(line)
	args := line[len(program):]
	if !strings.HasPrefix(args, " -") && strings.IndexByte(args, '.') < 0 {
		return false // Most lines end here: they have neither flags nor file names.
	}
	// This leaves "gcc" of "/usr/bin/x86_64-linux-gnu-gcc-12".
	end := len(program)
	for end > 0 && (match.IsDigit(program[end-1]) || program[end-1] == '-' || program[end-1] == '.') {
		end--
	}
	start := end
	for start > 0 && program[start-1] != '/' && program[start-1] != '-' {
		start--
	}
	switch program[start:end] {
	case "cc", "gcc", "g++", "c++", "clang", "clang++", "gfortran":
		return (strings.Contains(args, " -c ") || strings.Contains(args, " -o ")) && isOneCommand(args)
	case "ar":
		return strings.Contains(args, ".a ") && strings.HasSuffix(args, ".o") && isOneCommand(args)
	case "ranlib":
		return strings.HasSuffix(args, ".a") && isOneCommand(args)
	case "mkdir":
		return strings.HasPrefix(args, " -p ") && isOneCommand(args)
	}
	return false
}

// isOneCommand rules out a shell list, and a message that quotes a command before a colon.
func isOneCommand(args string) bool {
	// Four searches are several times faster here than strings.ContainsAny, and nearly every line of a build comes here.
	return !strings.Contains(args, ";") && !strings.Contains(args, "&") && !strings.Contains(args, "|") && !strings.Contains(args, ": ")
}
