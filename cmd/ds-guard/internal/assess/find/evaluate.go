package find

import (
	"path/filepath"
	"slices"
	"strings"

	"downshift/pkg/shell"
)

// evaluation applies find's expression to one file. A test that is not worked out, such as -mtime, may go either way.
type evaluation struct {
	// rest is the part of the expression that has not been read.
	rest []string
	// path is the file as find would print it, and dir says whether it is a directory.
	path string
	dir  bool
	// acted is set when an action may be reached, and pruned when -prune surely is.
	acted, pruned bool
	// guessed is set once a test has been met that is not worked out.
	guessed bool
}

// truth is the result of a test. Both fields are set when the result is not known.
type truth struct{ mayHold, mayFail bool }

func (e *evaluation) next() string {
	if len(e.rest) == 0 {
		return ""
	}
	token := e.rest[0]
	e.rest = e.rest[1:]
	return token
}

// alternatives evaluates tests joined by -o, up to a closing parenthesis. Reached says whether find may get that far.
func (e *evaluation) alternatives(reached bool) truth {
	result := truth{mayFail: true}
	// current is the result of the tests since the last -o, all of which must hold.
	current := truth{mayHold: true}
	for {
		switch token := e.next(); token {
		case "-o", "-or":
			result = result.or(current)
			current = truth{mayHold: true}
		case ")", "":
			return result.or(current)
		default:
			current = current.and(e.test(token, reached && result.mayFail && current.mayHold))
		}
	}
}

func (t truth) or(other truth) truth {
	return truth{mayHold: t.mayHold || other.mayHold, mayFail: t.mayFail && other.mayFail}
}

func (t truth) and(other truth) truth {
	return truth{mayHold: t.mayHold && other.mayHold, mayFail: t.mayFail || other.mayFail}
}

func (e *evaluation) test(token string, reached bool) truth {
	value := ""
	if slices.Contains(valued, token) {
		value = e.next()
	}
	holds := true
	switch token {
	case "(":
		return e.alternatives(reached)
	case "!", "-not":
		t := e.test(e.next(), reached)
		return truth{mayHold: t.mayFail, mayFail: t.mayHold}
	case "-name":
		holds, _ = filepath.Match(value, filepath.Base(e.path))
	case "-iname":
		holds, _ = filepath.Match(strings.ToLower(value), strings.ToLower(filepath.Base(e.path)))
	case "-path", "-wholename":
		if strings.ContainsAny(value, "?[") {
			return truth{mayHold: true, mayFail: true}
		}
		holds = shell.Match(value, e.path)
	case "-type":
		holds = strings.Contains(value, "d") == e.dir || strings.Contains(value, ",")
	case "-prune":
		if reached && !e.guessed {
			e.pruned = true
		}
	default:
		if isAction(token) {
			e.acted = e.acted || reached
		} else if !slices.Contains(broadTests, token) {
			e.guessed = true
			return truth{mayHold: true, mayFail: true}
		}
	}
	return truth{mayHold: holds, mayFail: !holds}
}
