package formats

import (
	"maps"
	"strings"
)

var tomlToken = lazyPattern(`"""(?s:[^\\]|\\.)*?"{3,5}|'''(?s:.*?)'{3,5}|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*|` + Mark + `\d+x`)

func tomlFile(text string) map[string]quoting {
	quotings := map[string]quoting{}
	for _, token := range tomlToken().FindAllString(text, -1) {
		if !strings.Contains(token, Mark) {
			continue
		}
		body := strings.Trim(token, token[:1])
		switch token[0] {
		case '"':
			body, _ = unescaped(body)
			maps.Copy(quotings, eachMark(body, func(m mark) quoting { return tomlBasic.holding(inString(m)) }))
		case '\'':
			maps.Copy(quotings, eachMark(body, func(m mark) quoting { return tomlLiteral(token, m).holding(inString(m)) }))
		case '#':
			maps.Copy(quotings, eachMark(token, func(mark) quoting { return comment }))
		default:
			quotings[token] = plainOnly("TOML", "it stands outside of a TOML string. Put the placeholder in double quotes")
		}
	}
	return quotings
}

var tomlBasic = escaping("TOML basic string", func(value string) string {
	// After a backslash at the end of a line, TOML drops the spaces with which the next line starts.
	if rest, ok := strings.CutPrefix(value, " "); ok {
		return `\u0020` + withBackslashes(rest)
	}
	return withBackslashes(value)
})

func tomlLiteral(token string, m mark) quoting {
	q := limited("TOML literal string", without("'"), "TOML's single quotes cannot hold it. Put the string in double quotes")
	if token == "'"+m.name+"'" {
		q.requote = inDoubleQuotes
	}
	return q
}
