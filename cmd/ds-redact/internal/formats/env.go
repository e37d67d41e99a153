package formats

import (
	"errors"
	"maps"
	"strings"
)

// The readers of .env files differ in their escapes, so none is used. A value gets quotes in which a shell, Docker
// Compose and the dotenv libraries of Go, Node and Python all take it as it is.

var envEntry = lazyPattern(`(?m)^[ \t]*(?:#.*|(?:export[ \t]+)?[\w.-]+[ \t]*=[ \t]*('[^']*'|"(?s:[^"\\]|\\.)*"|.*))`)

func envFile(text string) map[string]quoting {
	quotings := map[string]quoting{}
	for _, entry := range envEntry().FindAllStringSubmatch(strings.TrimPrefix(text, "\ufeff"), -1) {
		token := strings.TrimSpace(entry[1])
		if token == "" {
			maps.Copy(quotings, eachMark(entry[0], func(mark) quoting { return comment }))
			continue
		}
		quote, body := "", token
		if token[0] == '"' || token[0] == '\'' {
			quote = token[:1]
			body = strings.Trim(token, quote)
		} else {
			body, _, _ = strings.Cut(token, " #")
			body = strings.TrimSpace(body)
		}
		maps.Copy(quotings, eachMark(body, func(m mark) quoting { return envQuoting(quote, body == m.name).holding(inString(m)) }))
	}
	return quotings
}

// envQuoting returns the quoting inside the given quote, if any. isWhole says that nothing else is in the variable.
func envQuoting(quote string, isWhole bool) quoting {
	if quote == "" && isWhole {
		return quoting{name: ".env", spell: inEnvQuotes}
	}
	q := quoting{name: ".env" + quote, spell: func(value string) (string, error) {
		if fitsEnv(quote, value) {
			return value, nil
		}
		quoted, err := inEnvQuotes(value)
		if err != nil {
			return "", err
		}
		return "", errors.New("the readers of .env files differ on it there. Put the variable's whole value in " + quoted[:1] + " quotes")
	}}
	if isWhole {
		q.requote = inEnvQuotes
	}
	return q
}

func inEnvQuotes(value string) (string, error) {
	for _, quote := range []string{"", "'", `"`} {
		if fitsEnv(quote, value) {
			return quote + value + quote, nil
		}
	}
	return "", errors.New("the readers of .env files agree on no spelling of it. " + byProgram)
}

func fitsEnv(quote, value string) bool {
	oneLine := strings.ReplaceAll(value, "\n", " ")
	switch quote {
	case "'":
		// Python's reader takes \\ for an escape and expands ${NAME} even here, and Go's takes \' for an escape.
		misread := strings.Contains(value, `\\`) || strings.Contains(value, "${") || strings.HasSuffix(value, `\`)
		return without("'")(oneLine) && !misread
	case `"`:
		return without("\"\\$`")(oneLine)
	}
	return isPlain(strings.ReplaceAll(value, "%", ""))
}
