package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// stdinFlags make a program read a password or a token from standard input.
var stdinFlags = []string{"--password-stdin", "--passphrase-fd 0", "--with-token"}

var (
	// echoOptions may stand between echo or printf and the text that it prints.
	echoOptions = []string{"-n", "-e", "-E", "-ne", "-en", "--", "%s"}
	// sudoValueFlags are the flags of sudo that take a value.
	sudoValueFlags = []string{"-u", "-g", "-p", "-h", "-C", "-D", "--user", "--group", "--prompt"}
)

// maxReader is how much is read of the command that gets a value.
const maxReader = 300

// findPiped claims what echo, printf or a here-string feeds to a command that expects a password.
func (s *scanner) findPiped() {
	text := s.text
	if !strings.Contains(text, "sudo ") && !chars.ContainsAny(text, stdinFlags...) {
		return
	}
	// In printf '%s\n' VALUE, the \n counts as the end of a line, so this line starts at the closing quote.
	if chars.Quote.At(text, 0) && strings.HasSuffix(s.previous, "%s") {
		s.piped(chars.Space.End(text, 1))
	}
	for _, feeder := range [...]string{"echo ", "printf ", "<<<"} {
		for at := 0; ; {
			i := strings.Index(text[at:], feeder)
			if i < 0 {
				break
			}
			i += at
			at = chars.Space.End(text, i+len(feeder))
			end := at
			if feeder == "<<<" {
				end = s.hereString(i, at)
			} else if !chars.Word.At(text, i-1) {
				end = s.piped(at)
			}
			if s.exhausted(end - at) {
				at = end
			}
		}
	}
}

// hereString reads the word at text[at], which follows the <<< at text[operator], and returns where it ends.
func (s *scanner) hereString(operator, at int) int {
	lead := chars.Before(s.text, operator, maxReader)
	command := lead[strings.LastIndexAny(lead, "|;&")+1:]
	start, end, _ := s.shellWord(at)
	if readsPassword(command) {
		s.claimTyped(start, end)
	}
	return end
}

// piped reads the arguments of echo or printf from text[at], and returns how far it got.
func (s *scanner) piped(at int) int {
	text := s.text
	start, end, next := s.shellWord(at)
	for i := 0; i < 3 && slices.Contains(echoOptions, text[start:end]); i++ {
		start, end, next = s.shellWord(next)
	}
	if chars.ByteAt(text, next) == '|' {
		reader := text[next+1 : min(len(text), next+1+maxReader)]
		if i := strings.IndexAny(reader, "|;&"); i >= 0 {
			reader = reader[:i]
		}
		if readsPassword(reader) {
			s.claimTyped(start, end)
		}
	}
	return next
}

// shellWord returns the content of the word at text[at], and where the next one starts.
func (s *scanner) shellWord(at int) (start, end, next int) {
	text := s.text
	if chars.Quote.At(text, at) {
		end = s.quotedEnd(at)
		return at + 1, end, chars.Space.End(text, min(end+1, len(text)))
	}
	end = at
	for end < len(text) && !(chars.Space | chars.Quote).Has(text[end]) && !chars.OneOf(text[end], "|;&") {
		end++
	}
	return at, end, chars.Space.End(text, end)
}

// claimTyped claims a value that is known to be a password, so that even a plain word counts.
func (s *scanner) claimTyped(start, end int) {
	v := s.text[start:end]
	if len(v) < minValue || isReference(v) || isSample(v) || saysItIsATest(v) {
		return
	}
	opening := chars.ByteAt(s.text, start-1)
	expands := opening == '`' || v[0] == '$' && opening != '\''
	namesVariable := (chars.Upper | chars.Dash).All(v) && namesSecret(v)
	if !expands && !namesVariable {
		s.claim(start, end, Secret)
	}
}

// readsPassword reports whether a simple command takes a password from standard input.
func readsPassword(command string) bool {
	if chars.ContainsAny(command, stdinFlags...) {
		return true
	}
	_, options, _ := strings.Cut(command, "sudo ")
	isValue := false // of the flag before
	for w := range strings.FieldsSeq(options) {
		switch {
		case isValue:
			isValue = false
		case w[0] != '-':
			return false // what follows belongs to the command that sudo runs
		case w == "--stdin", !strings.HasPrefix(w, "--") && strings.Contains(w, "S"):
			return true
		default:
			isValue = slices.Contains(sudoValueFlags, w)
		}
	}
	return false
}
