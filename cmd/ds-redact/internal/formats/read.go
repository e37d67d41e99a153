package formats

import (
	"html"
	"net/url"
	"strings"
)

// A Certainty says how well the text around a value tells what it means.
type Certainty int

// The certainties, from the least.
const (
	Unclear Certainty = iota // formats that look alike there read it differently
	Likely                   // nothing suggests an escape
	Certain
)

var (
	percentEscape = lazyPattern(`%[0-9A-Fa-f]{2}`)
	entity        = lazyPattern(`&(amp|lt|gt|quot|apos|#\d+|#x[0-9A-Fa-f]+);`)
	// beforeVariable is the start of an assignment in a script or a .env file.
	beforeVariable = lazyPattern(`\w=$`)
	// escapeInCode is a backslash that the single quotes of Python, JavaScript or PHP would not keep.
	escapeInCode = lazyPattern(`\\[\\'"abfnrtuvx0-7]`)
	// sharedEscapes is a text whose only escapes are those that a shell and most readers of .env files share.
	sharedEscapes = lazyPattern("^([^\\\\]|\\\\[\\\\\"$`])*$")
)

// MayBeEscaped reports whether a text could stand for another in some format.
func MayBeEscaped(text string) bool {
	return hasQuoteEscape(text) || hasPercentEscape(text) || hasEntity(text)
}

func hasQuoteEscape(text string) bool {
	return strings.Contains(text, `\`) || strings.Contains(text, "''") || strings.Contains(text, `'"'"'`)
}

func hasPercentEscape(text string) bool {
	return strings.Contains(text, "%") && percentEscape().MatchString(text)
}

func hasEntity(text string) bool { return strings.Contains(text, "&") && entity().MatchString(text) }

// Read returns what a text means between the rest of its line. If that is unclear, it returns a guess.
func Read(before, text, after string) (string, Certainty) {
	if !MayBeEscaped(text) {
		return text, Likely
	}
	open := openQuote(before)
	if open < 0 {
		return readBare(before, text, after)
	}
	lead, inside := before[:open], before[open+1:]
	var value string
	var certainty Certainty
	switch {
	case before[open] == '"':
		value, certainty = readDoubleQuoted(lead, text)
		inside, _ = unescaped(inside)
		inside = inside[strings.LastIndexByte(inside, '\n')+1:]
	case openQuote(inside) >= 0: // the backslashes belong to a string inside this one
		value, certainty = shellQuotes.Replace(text), Likely
	default:
		value, certainty = readSingleQuoted(lead, text)
	}
	switch {
	case certainty == Unclear:
		return value, Unclear
	case hasEntity(value) && strings.Contains(lead, "<"):
		return html.UnescapeString(text), Certain
	case openQuote(inside) < 0 && !isInLogin(inside, after) && !isInQuery(inside):
		return value, certainty
	}
	// The string holds a URL or another string, with escapes of its own.
	value, innerCertainty := Read(inside, value, after)
	if innerCertainty == Likely {
		return value, certainty
	}
	return value, innerCertainty
}

func readBare(before, text, after string) (string, Certainty) {
	inElement := strings.HasSuffix(strings.TrimSpace(before), ">") || strings.HasPrefix(after, "</")
	switch {
	case isInLogin(before, after) || isInQuery(before):
		if value, err := url.PathUnescape(text); err == nil && value != text {
			return value, Certain
		}
	case inElement && hasEntity(text):
		return html.UnescapeString(text), Certain
	case strings.HasSuffix(strings.TrimSpace(before), "=") && hasQuoteEscape(text):
		// A shell or a properties file drops such a backslash, and a .env file keeps it.
		return dropBackslashes(text), Unclear
	}
	return text, Likely
}

func readDoubleQuoted(lead, text string) (string, Certainty) {
	if !strings.Contains(text, `\`) {
		return text, Likely
	}
	value, isJSON := unescaped(text)
	isRawString := strings.HasSuffix(lead, " r") || strings.HasSuffix(lead, "@")
	isXML := strings.Contains(lead, "<") && strings.HasSuffix(lead, "=")
	switch {
	case isRawString || isXML:
		return value, Unclear
	case beforeVariable().MatchString(lead) && sharedEscapes().MatchString(text):
		return dropBackslashes(text), Certain
	case beforeVariable().MatchString(lead) || !isJSON:
		return value, Unclear
	}
	return value, Certain
}

// shellQuotes undoes the two ways in which a script puts a single quote into single quotes.
var shellQuotes = strings.NewReplacer(`'\''`, "'", `'"'"'`, "'")

func readSingleQuoted(lead, text string) (string, Certainty) {
	if !hasQuoteEscape(text) {
		return text, Likely
	}
	value := shellQuotes.Replace(text)
	switch {
	case strings.HasSuffix(lead, "$"):
		return dropBackslashes(text), Unclear
	case value != text:
		return value, Certain
	case beforeVariable().MatchString(lead) && !strings.Contains(text, "'"):
		return text, Certain
	}
	value = strings.ReplaceAll(text, "''", "'")
	if beforeVariable().MatchString(lead) || value == text && escapeInCode().MatchString(text) {
		// YAML and TOML keep a backslash in single quotes, but a line of theirs can look just like one of a program.
		return dropBackslashes(value), Unclear
	}
	return value, Certain
}

var backslashPair = lazyPattern(`\\(.)`)

func dropBackslashes(text string) string { return backslashPair().ReplaceAllString(text, "$1") }

var restOfSingleQuoted = lazyPattern(`^((?:''|'\\''|'"'"')[^'\n]*)+'`)

// RestOfValue returns how many bytes after a value still belong to it, because the single quote that seemed to end it
// is an escaped one.
func RestOfValue(text string, start, end int) int {
	if start == 0 || text[start-1] != '\'' || !strings.HasPrefix(text[end:], "'") || strings.HasSuffix(text[:start], "'''") {
		return 0
	}
	return max(0, len(restOfSingleQuoted().FindString(text[end:min(len(text), end+256)]))-1)
}
