package formats

import (
	"errors"
	"html"
	"net/url"
	"regexp"
	"strings"
	"unicode"
)

// byProgram is the way to do what no speller can.
const byProgram = "Have the code read it from the environment, or write the file with a script that escapes it, " +
	"run as: VALUE=<the placeholder> python3 script.py"

var asItIs = escaping("text", func(value string) string { return value })

// escaping returns a quoting that can hold every value.
func escaping(name string, escape func(string) string) quoting {
	return quoting{name: name, spell: func(value string) (string, error) { return escape(value), nil }}
}

// limited returns a quoting that has no escapes, and holds only the values that fit.
func limited(name string, fits func(string) bool, advice string) quoting {
	return quoting{name: name, spell: func(value string) (string, error) {
		if !fits(value) {
			return "", errors.New(advice)
		}
		return value, nil
	}}
}

func plainOnly(name, advice string) quoting { return limited(name, isPlain, advice) }

// isPlain reports whether a value has only the characters of keys and addresses.
func isPlain(value string) bool {
	namesHome := strings.HasPrefix(value, "~") || strings.Contains(value, ":~") // as a shell reads it
	return onlyLettersAnd(value, "_-.+/=@:~") && !namesHome
}

func onlyLettersAnd(value, signs string) bool {
	return !strings.ContainsFunc(value, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(signs, r)
	})
}

// without returns a test for values that are one line of visible text, with none of the given characters.
func without(special string) func(string) bool {
	return func(value string) bool {
		return !strings.ContainsAny(value, special) && !strings.ContainsFunc(value, isInvisible)
	}
}

func isInvisible(r rune) bool { return !unicode.IsPrint(r) }

var comment = limited("comment", without(""), "a comment cannot hold a line break. Leave the value out of the comment")

// These characters can mean something between quotes, in one language or another.
const (
	specialInCode     = "\\'\"`{}"
	specialInSettings = specialInCode + "$%#;&<"
)

// prose has no escapes but those of its URLs, which are in use in a file such as requirements.txt.
func prose(text string) map[string]quoting { return eachMark(text, inURL) }

// sourceCode returns the format of a language in whose strings only the given characters can mean something.
func sourceCode(special string) format {
	return func(text string) map[string]quoting {
		return eachMark(text, func(m mark) quoting {
			if isInBackquotes := strings.Count(m.before, "`") == 1 && strings.Contains(m.after, "`"); isInBackquotes {
				return limited("backquotes", without(special+"$"), unknownEscapes).holding(inURL(m))
			}
			return unknownQuoting(m, special)
		})
	}
}

var (
	beforeSettingValue = lazyPattern(`^[\w./:@-]+[ \t]*[=:][ \t]*$`)
	beforeDockerValue  = lazyPattern(`^(ENV|ARG) +\w+=$`)
	beforeYAMLValue    = lazyPattern(`^ *(- +)?[\w.-]+: +$`)
)

func settingsFile(text string) map[string]quoting { return wholeValues(text, beforeSettingValue()) }

func dockerfile(text string) map[string]quoting { return wholeValues(text, beforeDockerValue()) }

// wholeValues places the marks that are all the rest of a line which starts with a key. No shell reads such a value,
// so it may have more signs than one in a text of unknown kind.
func wholeValues(text string, key *regexp.Regexp) map[string]quoting {
	fits := func(value string) bool {
		startsWithSign := strings.IndexAny(value, "!*?|@") == 0 // YAML gives these a meaning there
		return isPlain(value) || isPercentEncoded(value) || onlyLettersAnd(value, "_-.+/=@~!*^?|()") && !startsWithSign
	}
	return eachMark(text, func(m mark) quoting {
		if m.after == "" && key.MatchString(m.before) {
			return limited("setting", fits, unknownEscapes)
		}
		return unknownQuoting(m, specialInSettings)
	})
}

const unknownEscapes = "the escapes of this text are not known, or it does not parse. " + byProgram

// unknownQuoting is for a text whose rules are not known. It takes the values that need no escape anywhere.
func unknownQuoting(m mark, special string) quoting {
	if open := openQuote(m.before); open >= 0 {
		return limited("unknown "+m.before[open:open+1], without(special), unknownEscapes).holding(inURL(m))
	}
	fits := func(value string) bool { return isPlain(value) || isPercentEncoded(value) }
	return limited("unknown", fits, unknownEscapes).holding(inURL(m))
}

// openQuote returns the offset of the quote that is still open at the end of a line's beginning, or -1.
func openQuote(before string) int {
	open := -1
	for i := 0; i < len(before); i++ {
		b := before[i]
		switch {
		case b == '\\' && (open < 0 || before[open] == '"'):
			i++
		case open >= 0 && b == before[open]:
			open = -1
		case open < 0 && (b == '"' || b == '\'' && !isApostrophe(before, i)):
			open = i
		}
	}
	return open
}

// isApostrophe tells the quote of "it's" from that of -p'...' or r'...', which stands right before the value.
func isApostrophe(before string, i int) bool {
	return i > 0 && i < len(before)-1 && unicode.IsLetter(rune(before[i-1]))
}

func xmlFile(text string) map[string]quoting {
	return eachMark(text, func(m mark) quoting {
		if before := text[:m.at]; strings.LastIndex(before, "<![CDATA[") > strings.LastIndex(before, "]]>") {
			return limited("CDATA", without(">"), "a CDATA section cannot hold it. Put the placeholder outside of that section")
		}
		lineBreaks := strings.NewReplacer("\n", "&#10;", "\r", "&#13;", "\t", "&#9;")
		return escaping("XML", func(value string) string { return lineBreaks.Replace(html.EscapeString(value)) }).holding(inURL(m))
	})
}

var (
	beforeLogin    = lazyPattern(`://[^\s/@"']*$`)
	afterLogin     = lazyPattern(`^[^\s/@"']*@`)
	beforeQuery    = lazyPattern(`://[^\s"'?]*\?([^\s"']*&(amp;)?)?[\w.-]+=$`)
	beforeSetting  = lazyPattern(`=[^;]*; ?[\w ]+=$`)
	percentEncoded = lazyPattern(`^[\w.~-]*(%[0-9A-Fa-f]{2}[\w.~-]*)+$`)
	beforeJSON     = lazyPattern(`("\s*:\s*\[?|^\s*\[|",)\s*$`)
)

func isPercentEncoded(value string) bool { return percentEncoded().MatchString(value) }

func isInLogin(before, after string) bool {
	return strings.Contains(before, "://") && beforeLogin().MatchString(before) && afterLogin().MatchString(after)
}

func isInQuery(before string) bool {
	return strings.Contains(before, "://") && beforeQuery().MatchString(before)
}

// inURL returns the quoting of a mark in the login or the query of a URL.
func inURL(m mark) quoting {
	isWholeLogin := strings.HasSuffix(m.before, "://") && strings.HasPrefix(m.after, "@")
	switch {
	case isWholeLogin: // a colon there parts the user from the password
		return percentEncoding.then(strings.NewReplacer("%3A", ":").Replace)
	case isInLogin(m.before, m.after), isInQuery(m.before):
		return percentEncoding
	}
	return asItIs
}

var connectionString = limited("connection string", without(`;'"{}`), "a connection string would need quotes around it. "+byProgram)

var percentEncoding = quoting{name: "URL", spell: func(value string) (string, error) {
	if isPercentEncoded(value) {
		return "", errors.New("it stands in a URL, and may be percent-encoded already. " +
			"Build the URL in Bash from a variable, as in: VALUE=<the placeholder>; use \"scheme://user:$VALUE@host\"")
	}
	return strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), nil
}}

// then returns q with one more step after its own.
func (q quoting) then(step func(string) string) quoting { return escaping(q.name, step).holding(q) }

// inString returns the quoting that a string's own text asks of a mark, because it is JSON, a URL or some code.
func inString(m mark) quoting {
	const advice = "it stands in quotes inside another string, whose escapes are not known. Take those quotes away. Or else: " + byProgram
	open := openQuote(m.before)
	switch {
	case open < 0 && beforeSetting().MatchString(m.before):
		return connectionString
	case open < 0 || !strings.Contains(m.after, m.before[open:open+1]):
		return inURL(m)
	case m.before[open] == '\'':
		return limited("inner '", without(`'\`), advice).holding(inURL(m))
	case beforeJSON().MatchString(m.before[:open]):
		return jsonString.holding(inURL(m))
	}
	return limited(`inner "`, without("\"\\$`"), advice).holding(inURL(m))
}

// SafeInCode reports whether a value has no character that could change the meaning of a program that it stands in.
// A "/" is let through: in a sed script it causes an error, and not a wrong result.
func SafeInCode(value string) bool { return !strings.ContainsAny(value, "&$`'\"\\;|<>(){}*?!# \t\n") }

var code = limited("code", SafeInCode, "another program would read it as code. Have that program take it from a variable or its input")
