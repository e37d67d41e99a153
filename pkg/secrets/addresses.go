package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/address"
	"downshift/pkg/secrets/internal/chars"
)

// claimAddress claims the IP address text[start:end], unless everybody knows it or it is numbers in a drawing.
func (s *scanner) claimAddress(start, end int) {
	if !address.IsPublicResolver(s.text[start:end]) && !s.inDrawing(start, end) {
		s.claim(start, end, IP)
	}
}

func (s *scanner) hides(sc address.Scope) bool {
	return sc == address.Public || sc == address.Private && s.o.PrivateIPs
}

func (s *scanner) findIPv4() {
	text := s.text
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '.')
		if i < 0 {
			return
		}
		at += i + 1
		if !chars.Digit.At(text, at-2) || !chars.Digit.At(text, at) {
			continue
		}
		start := chars.Digit.Start(text, at-1)
		ip, end, ok := address.ParseIPv4(text, start)
		if ok && s.hides(address.ScopeOfIPv4(ip)) && !address.IsNumbering(text, start, end, ip) {
			s.claimAddress(start, end)
			at = end
		}
	}
}

func (s *scanner) findIPv6() {
	text := s.text
	for at := 0; ; {
		i := strings.IndexByte(text[at:], ':')
		if i < 0 {
			return
		}
		at += i + 1
		// Every address worth hiding starts with four digits.
		start := at - 5
		if start < 0 || !chars.OneOf(text[start], "23fF") || !chars.Hex.All(text[start:at-1]) {
			continue
		}
		if midWord := chars.Word.At(text, start-1) && text[start-1] != '-'; midWord {
			continue
		}
		at = (chars.Hex | chars.Colon).End(text, at)
		end := at
		if text[end-1] == ':' && text[end-2] != ':' {
			end--
		}
		// After another group of hex digits, this is the middle of something longer, such as a fingerprint.
		afterGroup := chars.ByteAt(text, start-1) == ':' && chars.Hex.At(text, start-2)
		inList := afterGroup && chars.Hex.Start(text, start-1) == chars.Alnum.Start(text, start-1)
		if !inList && !chars.Alnum.At(text, end) && address.IsIPv6(text[start:end]) && s.hides(address.ScopeOfIPv6(text[start:end])) {
			s.claimAddress(start, end)
		}
	}
}

// findEmails claims the addresses of people.
func (s *scanner) findEmails() {
	text := s.text
	for at := 0; ; at++ {
		i := strings.IndexByte(text[at:], '@')
		if i < 0 {
			return
		}
		at += i
		start := at
		for start > 0 && address.InLocalPart(text, start-1) {
			start--
		}
		for start < at && !chars.Alnum.Has(text[start]) {
			start++
		}
		end := at + 1
		for address.InDomain(text, end) {
			end++
		}
		if start < at && at-start <= 64 && address.IsMailbox(text[start:at], text[at+1:end]) && !address.IsLogin(text, start, end) {
			s.claim(start, end, Email)
		}
	}
}
