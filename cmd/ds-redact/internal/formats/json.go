package formats

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
)

var jsonString = escaping("JSON string", withBackslashes)

// withBackslashes escapes a value in the way that the double quotes of JSON, YAML and TOML all read.
func withBackslashes(value string) string {
	var out strings.Builder
	for _, r := range value {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r == '\n':
			out.WriteString(`\n`)
		case isInvisible(r) && r <= 0xffff:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func inDoubleQuotes(value string) (string, error) { return `"` + withBackslashes(value) + `"`, nil }

// unescaped returns the text of a string with backslash escapes, or the string itself if JSON does not have them all.
func unescaped(body string) (text string, ok bool) {
	if err := json.Unmarshal([]byte(`"`+body+`"`), &text); err != nil {
		return body, false
	}
	return text, true
}

var jsonToken = lazyPattern(`"(?:[^"\\\n]|\\.)*"|//.*|/\*(?s:.*?)\*/|` + Mark + `\d+x`)

// jsonFile reads only strings and comments, so it also takes JSON with comments, one value a line, or a part of a file.
func jsonFile(text string) map[string]quoting {
	quotings := map[string]quoting{}
	for _, token := range jsonToken().FindAllString(text, -1) {
		if !strings.Contains(token, Mark) {
			continue
		}
		switch token[0] {
		case '"':
			body, _ := unescaped(token[1 : len(token)-1])
			maps.Copy(quotings, eachMark(body, func(m mark) quoting { return jsonString.holding(inString(m)) }))
		case '/':
			maps.Copy(quotings, eachMark(token, func(mark) quoting { return comment }))
		default:
			quotings[token] = plainOnly("JSON", "it stands outside of a JSON string. Put the placeholder in double quotes")
		}
	}
	return quotings
}
