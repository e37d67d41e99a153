// Package printed finds the secrets that only their source gives away: the bare output of a command such as
// "gh auth token" ([ByCommand]), and the content of a file such as .vault-token ([InFile]).
//
// The commands are listed in commands.go. They may run through sudo, ssh or docker exec, and their output may go
// through base64 or head. A name such as API_KEY also makes a printer of echo, printf, printenv and jq. Messages,
// samples, paths and fields such as "username" are not taken for secrets.
package printed

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"downshift/pkg/secrets"
)

// maxText is the size of the longest output that is read. A longer one is a log or a listing.
const maxText = 64 << 10

// statuses are words that a command prints when it has no secret to print.
var statuses = strings.Fields(`undefined missing notset not_set not-set not_found notfound unknown present exists defined enabled disabled
	required unauthorized forbidden denied failed failure aborted cancelled canceled timeout killed terminated locked success`)

// ByCommand returns the secrets in text, which a command line has printed.
func ByCommand(line, text string) []string {
	if len(text) > maxText || !mayPrintSecret(line) {
		return nil
	}
	return find(reader{assigned: map[string]output{}}.outputsOf(line), text)
}

// InFile returns the secret that a file holds, if its name says that it holds one.
func InFile(path, text string) []string {
	if len(text) > maxText || !isSecretFile(strings.ReplaceAll(path, `\`, "/")) {
		return nil
	}
	return find([]output{{least: secrets.Chosen}}, text)
}

// find returns the secrets in text, which is made of the outputs.
func find(outputs []output, text string) (values []string) {
	isTree := strings.Contains(text, "── ") // pass shows a folder so
	if isTree || !slices.ContainsFunc(outputs, output.isSecret) {
		return nil
	}
	var literals []string
	for _, o := range outputs {
		literals = append(literals, o.literals...)
	}
	lines := unexplainedLines(text, literals)
	var bare []output
	for _, o := range outputs {
		if o.field != "" {
			values = append(values, labelled(`"`+o.field+`": "([^{].*)",?`, o.least, lines)...)
		}
		isOnlyLiteral := !o.isSecret() && o.literals != nil
		if o.pattern != "" {
			values = append(values, labelled(o.pattern, o.least, lines)...)
		} else if !isOnlyLiteral {
			bare = append(bare, o)
		}
	}
	for i, line := range lines {
		if value := unquote(line); isValue(value, leastAt(i, len(lines), bare), len(lines) == 1) {
			values = append(values, value)
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return slices.Contains(literals, value) })
}

// unexplainedLines returns the lines of text that are not empty, not the command's own words, and not in a PEM block.
// The detector tells a private block from a public one.
func unexplainedLines(text string, literals []string) (lines []string) {
	inBlock := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		inBlock = inBlock || strings.HasPrefix(line, "-----BEGIN ")
		if line != "" && !inBlock && !slices.Contains(literals, line) {
			lines = append(lines, line)
		}
		inBlock = inBlock && !strings.HasPrefix(line, "-----END ")
	}
	return lines
}

// labelled returns the values that the groups of a pattern match.
func labelled(pattern string, least secrets.Likeness, lines []string) (values []string) {
	matcher, err := regexp.Compile("^" + strings.TrimSpace(pattern) + "$")
	if err != nil { // the command's words were not valid UTF-8
		return nil
	}
	for _, line := range lines {
		groups := matcher.FindStringSubmatch(line)
		for i := 1; i < len(groups); i++ {
			if isValue(groups[i], least, true) {
				values = append(values, groups[i])
			}
		}
	}
	return values
}

// leastAt returns how much line i of count lines must look like a secret, or Unlike if it cannot be one.
// A secret is taken to be one line, so its place is known where nothing else is printed before it, or nothing after it.
func leastAt(i, count int, outputs []output) secrets.Likeness {
	isOther := func(o output) bool { return !o.isSecret() }
	first := slices.IndexFunc(outputs, isOther)
	if first < 0 && len(outputs) > 0 {
		if i < len(outputs) {
			return outputs[i].least
		}
		return secrets.Generated // it may follow a warning
	}
	last := first
	for at, o := range outputs {
		if isOther(o) {
			last = at
		}
	}
	if i < first || count-i < len(outputs)-last {
		return secrets.Chosen
	}
	if first >= 0 && slices.ContainsFunc(outputs[first:last], output.isSecret) {
		return secrets.Generated
	}
	return secrets.Unlike
}

// unquote takes off the quotes of a string that was printed as JSON.
func unquote(line string) string {
	inner, ok := strings.CutPrefix(strings.TrimSuffix(line, ","), `"`)
	if ok && strings.HasSuffix(inner, `"`) {
		return strings.TrimSuffix(inner, `"`)
	}
	return line
}

// isValue reports whether text is a secret as a whole. The detector finds the part that is secret in JSON or in NAME=value.
func isValue(text string, least secrets.Likeness, alone bool) bool {
	if least == secrets.Unlike || slices.Contains(statuses, strings.ToLower(strings.Trim(text, ".!()[]<>"))) {
		return false
	}
	name, value, _ := strings.Cut(text, "=")
	isWord := len(name) >= 3 && !strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	isVariable := name == strings.ToUpper(name) && (isWord || strings.Contains(name, "_"))
	isAssignment := strings.Trim(value, "=") != "" && (isVariable || !alone && secrets.LikenessOf(name) <= secrets.Words)
	isJSON := strings.Contains(text, `":`)
	isHeading := !alone && (strings.HasSuffix(text, ":") || strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]"))
	return !isAssignment && !isJSON && !isHeading && secrets.LikenessOf(text) >= least
}
