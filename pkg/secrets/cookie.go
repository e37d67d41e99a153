package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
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
			for first < at+8 && chars.OneOf(chars.ByteAt(text, first), "\"':=>,[] \t") {
				first++
			}
			isHeader := strings.ContainsAny(text[at:first], `:="'`)
			isFlag := first > at && chars.ByteAt(text, i-2) == '-'
			if chars.LowerCase(chars.ByteAt(text, i-1)) == 'c' && (isHeader || isFlag) {
				at = s.cookies(first)
			}
		}
	}
}

// cookies reads "name=value; flag; name=value" from text[at], and returns where that ends.
func (s *scanner) cookies(at int) int {
	text := s.text
	for {
		end := chars.Dotted.End(text, at)
		if end == at {
			return at
		}
		name := text[at:end]
		if chars.ByteAt(text, end) == '=' {
			start := end + 1
			quoted := chars.Quote.At(text, start) && chars.Alnum.At(text, start+1)
			if quoted {
				start++
			}
			end = cookieValueEnd(text, start)
			if v := strings.TrimRight(text[start:end], ".:"); s.isSession(name, v) {
				s.claim(start, start+len(v), Secret)
			}
			if quoted && chars.Quote.At(text, end) {
				end++
			}
			if strings.EqualFold(name, "expires") { // a date, with a comma and spaces
				end += max(0, strings.IndexByte(text[end:min(len(text), end+40)], ';'))
			}
		}
		// A comma joins the values of several headers.
		if !chars.OneOf(chars.ByteAt(text, end), ";,") {
			return end
		}
		at = chars.Space.End(text, end+1)
	}
}

func cookieValueEnd(text string, i int) int {
	for (chars.Token|chars.Equals).At(text, i) || chars.OneOf(chars.ByteAt(text, i), "%:|!*$@#&\x00") {
		i++
	}
	return i
}

// isSession reports whether a cookie may let its holder in. It must be plainly random, or be named like a session and be no word.
func (s *scanner) isSession(name, v string) bool {
	if len(v) < minSession || isReference(v) || isSample(v) || isLocation(v) || chance.IsPattern(v) {
		return false
	}
	name = strings.ToLower(name)
	if slices.Contains(cookieAttributes, name) || chars.StartsWithAny(name, analyticsCookies) {
		return false
	}
	if chars.ContainsAny(name, "sess", "sid", "auth", "token", "csrf", "xsrf", "jwt", "remember", "login", "logged") {
		return isChosen(v) || len(v) >= 16 && (chars.Digit.All(v) || chance.IsGenerated(v))
	}
	if len(v) < 16 || chance.Entropy(v) <= s.o.ContextMinEntropy {
		return false
	}
	return chance.IsGenerated(v) || chars.Alnum.All(v) && isChosen(v) && chance.Randomness(v) > -len(v)*chance.Bit/3
}
