package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
)

// maxUserinfo bounds the user and password of a URL.
const maxUserinfo = 2048

// findURLPasswords claims the password in scheme://user:password@host, and in the
// user:password@tcp(host) of Go's MySQL driver.
func (s *scanner) findURLPasswords() {
	text := s.text
	for at := 0; ; {
		i := strings.Index(text[at:], "://")
		if i < 0 {
			break
		}
		at += i + len("://")
		if end := userinfoEnd(text[:min(len(text), at+maxUserinfo)], at); end > at {
			s.claimUserinfo(at, end)
		}
	}
	for at := 0; ; {
		i := strings.Index(text[at:], "@tcp(")
		if i < 0 {
			return
		}
		end := at + i
		if start := at + strings.LastIndexAny(text[at:end], " \t\"'`=/") + 1; strings.Contains(text[start:end], ":") {
			s.claimUserinfo(start, end)
		}
		at = end + 1
	}
}

// userinfoEnd returns the place of the @ before the host of the URL whose authority starts
// at text[start], or 0. People do not escape their passwords, so one may hold @, / or #.
func userinfoEnd(text string, start int) int {
	end := 0      // the place of the last @ so far
	password := 0 // the place after the first colon
	for i := start; i < len(text) && !(chars.Space | chars.Quote).Has(text[i]); i++ {
		switch text[i] {
		case '@':
			end = i
		case ':':
			if strings.HasPrefix(text[i:], "://") {
				return end
			}
			if password == 0 {
				password = i + 1
			}
		case '/', '?', '#', ',', ';':
			// Such a sign ends the authority, unless it may be inside a password.
			afterHost := end > 0 && end < i-1
			isIPv6Host := text[start] == '['
			if afterHost || isIPv6Host || password == 0 {
				return end
			}
			if afterPort := i > password && chars.Digit.End(text, password) == i; afterPort {
				return end
			}
		}
	}
	return end
}

func (s *scanner) claimUserinfo(start, end int) {
	user, v, _ := strings.Cut(s.text[start:end], ":")
	isStandIn := len(v) < minValue || v == user || v == "x-oauth-basic" || isReference(v) || isSample(v) || saysItIsATest(v)
	if !isStandIn && isPassword(v) {
		s.claim(end-len(v), end, Secret)
	} else if len(user) >= 20 && chars.Word.All(user) && chars.Digit.In(user) && chance.IsGenerated(user) && !isSample(user) {
		s.claim(start, start+len(user), Secret) // a token in the user's place
	}
}
