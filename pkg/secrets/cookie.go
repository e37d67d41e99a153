package secrets

import (
	"slices"
	"strings"
)

// minSession is the length of the shortest cookie that is taken for a session.
const minSession = 8

var (
	// cookieAttributes look like cookies in a Set-Cookie header, but are none.
	cookieAttributes = []string{"path", "domain", "expires", "max-age", "samesite", "priority"}
	// analyticsCookies start the names of cookies that are random but give no access.
	analyticsCookies = []string{"_ga", "_gid", "__utm", "_fbp"}
)

// findCookies claims the session-like values in Cookie and Set-Cookie headers, however they are quoted, and after --cookie.
func (s *scanner) findCookies() {
	text := s.text
	for _, tail := range [...]string{"ookie", "OOKIE"} {
		for at := 0; ; {
			i := strings.Index(text[at:], tail)
			if i < 0 {
				break
			}
			i += at
			at = i + len(tail)
			first := at
			for first < at+8 && oneOf(byteAt(text, first), "\"':=>,[] \t") {
				first++
			}
			isHeader := strings.ContainsAny(text[at:first], `:="'`)
			isFlag := first > at && byteAt(text, i-2) == '-'
			if lowerCase(byteAt(text, i-1)) == 'c' && (isHeader || isFlag) {
				at = s.cookies(first)
			}
		}
	}
}

// cookies reads "name=value; flag; name=value" from text[at], and returns where that ends.
func (s *scanner) cookies(at int) int {
	text := s.text
	for {
		end := dotted.end(text, at)
		if end == at {
			return at
		}
		name := text[at:end]
		if byteAt(text, end) == '=' {
			start := end + 1
			quoted := quote.at(text, start) && alnum.at(text, start+1)
			if quoted {
				start++
			}
			end = cookieValueEnd(text, start)
			if v := strings.TrimRight(text[start:end], ".:"); s.isSession(name, v) {
				s.claim(start, start+len(v), Secret)
			}
			if quoted && quote.at(text, end) {
				end++
			}
			if strings.EqualFold(name, "expires") { // a date, with a comma and spaces
				end += max(0, strings.IndexByte(text[end:min(len(text), end+40)], ';'))
			}
		}
		// A comma joins the values of several headers.
		if !oneOf(byteAt(text, end), ";,") {
			return end
		}
		at = space.end(text, end+1)
	}
}

func cookieValueEnd(text string, i int) int {
	for (token|equals).at(text, i) || oneOf(byteAt(text, i), "%:|!*$@#&\x00") {
		i++
	}
	return i
}

// isSession reports whether a cookie may let its holder in. It must be plainly random, or be named like a session and be no word.
func (s *scanner) isSession(name, v string) bool {
	if len(v) < minSession || isReference(v) || isSample(v) || isLocation(v) || isPattern(v) {
		return false
	}
	name = strings.ToLower(name)
	if slices.Contains(cookieAttributes, name) || startsWithAny(name, analyticsCookies) {
		return false
	}
	if containsAny(name, "sess", "sid", "auth", "token", "csrf", "xsrf", "jwt", "remember", "login", "logged") {
		return isChosen(v) || len(v) >= 16 && (digit.all(v) || isGenerated(v))
	}
	if len(v) < 16 || entropy(v) <= s.o.ContextMinEntropy {
		return false
	}
	return isGenerated(v) || alnum.all(v) && isChosen(v) && randomness(v) > -len(v)*bit/3
}
