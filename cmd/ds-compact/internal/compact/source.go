package compact

import (
	"errors"
	"slices"
	"strings"

	"downshift/cmd/ds-compact/internal/family"
	"downshift/cmd/ds-compact/internal/line"
	"downshift/cmd/ds-compact/internal/recognise"
	"downshift/pkg/config"
)

// silent commands print nothing when they succeed. The last few are the words that open or close a compound command.
var silent = [...]string{
	"cd", "export", "unset", "set", "source", ".", "true", "false", ":", "mkdir", "sleep", "exit", "break", "rm", "touch", "chmod",
	"[", "test", "for", "done", "fi", "}",
}

// IsSilent reports whether a command prints nothing when it succeeds.
func IsSilent(argv []string) bool {
	if len(argv) == 1 && (argv[0] == "set" || argv[0] == "export") {
		return false // alone, they list the variables
	}
	if len(argv) > 1 && argv[0] == "git" && argv[1] == "add" {
		return !slices.ContainsFunc(argv, func(arg string) bool { return arg == "-p" || arg == "--patch" })
	}
	return len(argv) == 0 || slices.Contains(silent[:], argv[0])
}

// Source is what a line's output comes from.
type Source struct {
	Family *family.Family
	// midway is set when the output, or a part of it, starts somewhere after a runner's first line.
	midway bool
	// echoed has the text of the line's echo commands, which stays even where it looks like a runner's.
	echoed []string
}

// Filterable finds the family whose output a line's result is. The error says why the result is left alone.
//
// It takes more than [Wrap] does, because the line is not changed: quotes, variables, loops, "|| true", several known
// commands, linters, and an echo of plain text or "$?". It refuses any other program whose output the agent reads.
func Filterable(text string, custom recognise.Custom) (Source, error) {
	if len(text) > line.Limit {
		return Source{}, errors.New("the line has more than 16 KiB")
	}
	if _, inner := line.Unwrap(text); inner != nil {
		return Source{}, errors.New("it is wrapped already")
	}
	var source Source
	var piped, endCut, linted bool // what the commands so far have done
	for _, c := range line.Scan(text) {
		words := line.WithoutOpeners(c.Texts())
		_, argv := line.Split(words)
		readsPipe := piped
		piped = c.Then == "|" || c.Then == "|&" || piped && len(words) == 0 // A pipe may go on in the next line.
		switch {
		case turnsOff(words):
			return Source{}, errors.New(config.ExecVariable + " turns ds-compact off")
		case slices.Contains([]string{"&", "$(", "`"}, c.Then):
			return Source{}, errors.New("its output is mixed with another program's")
		case readsPipe && len(words) > 0:
			if !line.CutsEnds(argv) || c.Redirects != nil {
				return Source{}, errors.New("another program reads the output")
			}
			source.midway = source.midway || argv[0] == "tail"
			endCut = endCut || argv[0] == "head"
		case discardsOutput(c.Redirects): // Whatever it is, it adds nothing to the result.
			continue
		case slices.ContainsFunc(c.Redirects, divertsOutput):
			return Source{}, errors.New("its output is redirected")
		case isLabel(argv):
			source.echoed = append(source.echoed, strings.Join(argv[1:], " "))
		case recognise.IsLinter(argv):
			linted = true
		case !IsSilent(argv):
			if err := source.add(argv, custom); err != nil {
				return Source{}, err
			}
			source.midway = source.midway || endCut // The run before it breaks off at an unknown place.
		}
	}
	if source.Family == nil {
		return Source{}, errors.New("it runs no test or build that prints noise")
	}
	if linted {
		source.Family = source.Family.AmongOthers()
	}
	return source, nil
}

// add takes in one more command whose output the agent reads.
func (s *Source) add(argv []string, custom recognise.Custom) error {
	f, reason := custom.Recognise(argv)
	switch {
	case f == nil && s.Family != nil:
		return errors.New("the line also runs something else")
	case f == nil:
		return errors.New(reason)
	case s.Family == nil:
		s.Family = f
	default:
		s.Family = s.Family.Then(f)
	}
	return nil
}

// exitCodes are the only variables in a label. Any other may hold a log of tests.
var exitCodes = strings.NewReplacer("$?", "", "${?}", "", "${PIPESTATUS[0]}", "", "${pipestatus[1]}", "")

// isLabel matches an echo of one line of plain text, such as a separator or an exit code.
func isLabel(argv []string) bool {
	if len(argv) == 0 || argv[0] != "echo" {
		return false
	}
	return !slices.ContainsFunc(argv[1:], func(word string) bool {
		return word == "-e" || word == "-n" || strings.ContainsAny(exitCodes.Replace(word), "$`\\\n")
	})
}

func divertsOutput(redirect line.Word) bool {
	text := strings.ReplaceAll(redirect.Text, " ", "")
	isInput := strings.HasPrefix(text, "<") // such as the heredoc of "git commit -F -"
	return text != "2>&1" && text != "2>/dev/null" && !isInput
}

// discardsOutput reports whether redirects send both stdout and stderr to /dev/null.
func discardsOutput(redirects []line.Word) bool {
	var all string
	for _, redirect := range redirects {
		all += strings.ReplaceAll(redirect.Text, " ", "")
	}
	return all == ">/dev/null2>&1" || all == "&>/dev/null"
}

// losesLabel reports whether the filter took a line that the agent echoed for a runner's.
func (s Source) losesLabel(before, after string) bool {
	has := func(text, label string) bool { return strings.Contains("\n"+text+"\n", "\n"+label+"\n") }
	return slices.ContainsFunc(s.echoed, func(label string) bool { return label != "" && has(before, label) && !has(after, label) })
}
