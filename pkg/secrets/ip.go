package secrets

import (
	"slices"
	"strconv"
	"strings"
)

// A scope says who can reach an address.
type scope int

const (
	publicScope scope = iota
	privateScope
	nobodysScope // loopback, documentation, multicast, reserved
)

var ipv4Ranges = [...]struct {
	network [4]byte
	bits    int
	scope   scope
}{
	{[4]byte{0}, 8, nobodysScope},
	{[4]byte{10}, 8, privateScope},
	{[4]byte{100, 64}, 10, privateScope},
	{[4]byte{127}, 8, nobodysScope},
	{[4]byte{169, 254}, 16, privateScope},
	{[4]byte{172, 16}, 12, privateScope},
	{[4]byte{192, 0, 0}, 24, nobodysScope},
	{[4]byte{192, 0, 2}, 24, nobodysScope},
	{[4]byte{192, 168}, 16, privateScope},
	{[4]byte{198, 18}, 15, nobodysScope},
	{[4]byte{198, 51, 100}, 24, nobodysScope},
	{[4]byte{203, 0, 113}, 24, nobodysScope},
	{[4]byte{224}, 3, nobodysScope},
}

var (
	// versionWords, shortly before four numbers, make them a version or a section.
	versionWords = []string{
		"version", "versions", "ver", "v", "release", "released", "build", "rev", "revision", "section", "sections", "sec",
		"chapter", "clause", "table", "figure", "oid", "firmware", "kernel", "upgrade", "upgraded", "upgrading", "bump", "driver",
		"sdk", "rfc",
	}
	// networkWords make them an address even when they are small.
	networkWords = []string{
		"ip", "ips", "addr", "address", "host", "hostname", "server", "nameserver", "dns", "resolver", "ping", "ssh", "curl", "dig",
		"connect", "connected", "connecting", "connection", "trying", "inet", "gateway", "remote", "client", "peer", "proxy",
		"allow", "deny", "via", "src", "dst",
	}
)

// publicResolvers are name servers that anyone may use, so their addresses say nothing about the user.
var publicResolvers = []string{
	"8.8.8.8", "8.8.4.4", "2001:4860:4860::8888", "2001:4860:4860::8844", // Google
	"1.1.1.1", "1.0.0.1", "1.1.1.2", "1.0.0.2", "1.1.1.3", "1.0.0.3", "2606:4700:4700::1111", "2606:4700:4700::1001", // Cloudflare
	"9.9.9.9", "9.9.9.10", "9.9.9.11", "149.112.112.112", "2620:fe::fe", "2620:fe::9", // Quad9
	"208.67.222.222", "208.67.220.220", // OpenDNS
	"94.140.14.14", "94.140.15.15", // AdGuard
	"223.5.5.5", "223.6.6.6", "114.114.114.114", "119.29.29.29", // AliDNS, 114DNS and DNSPod
}

// claimAddress claims the IP address text[start:end], unless everybody knows it or it is numbers in a drawing.
func (s *scanner) claimAddress(start, end int) {
	if !slices.Contains(publicResolvers, s.text[start:end]) && !s.inDrawing(start, end) {
		s.claim(start, end, IP)
	}
}

func (s *scanner) hides(sc scope) bool {
	return sc == publicScope || sc == privateScope && s.o.PrivateIPs
}

func (s *scanner) findIPv4() {
	text := s.text
	for at := 0; ; {
		i := strings.IndexByte(text[at:], '.')
		if i < 0 {
			return
		}
		at += i + 1
		if !digit.at(text, at-2) || !digit.at(text, at) {
			continue
		}
		start := digit.start(text, at-1)
		address, end, ok := parseIPv4(text, start)
		if ok && s.hides(scopeOfIPv4(address)) && !isNumbering(text, start, end, address) {
			s.claimAddress(start, end)
			at = end
		}
	}
}

// parseIPv4 reads four numbers that stand alone.
func parseIPv4(text string, start int) (address [4]byte, end int, ok bool) {
	continuesName := letter.at(text, start-1) || byteAt(text, start-1) == '.' && alnum.at(text, start-2)
	if continuesName {
		return address, 0, false
	}
	end = start - 1
	for part := range address {
		from := end + 1
		end = digit.end(text, from)
		number := text[from:end]
		leadingZero := len(number) > 1 && number[0] == '0'
		lacksDot := part < 3 && byteAt(text, end) != '.'
		if number == "" || len(number) > 3 || leadingZero || lacksDot {
			return address, 0, false
		}
		n, _ := strconv.Atoi(number)
		if n > 255 {
			return address, 0, false
		}
		address[part] = byte(n)
	}
	// tcpdump writes the port after a dot, and a colon or > after that.
	if byteAt(text, end) == '.' && alnum.at(text, end+1) {
		port := digit.end(text, end+1)
		return address, end, port > end+2 && (byteAt(text, port) == ':' || strings.HasPrefix(text[port:], " > "))
	}
	return address, end, !letter.at(text, end)
}

func scopeOfIPv4(address [4]byte) scope {
	number := func(a [4]byte) uint32 { return uint32(a[0])<<24 | uint32(a[1])<<16 | uint32(a[2])<<8 | uint32(a[3]) }
	for _, r := range ipv4Ranges {
		if (number(address)^number(r.network))>>(32-r.bits) == 0 {
			return r.scope
		}
	}
	return publicScope
}

// isNumbering reports whether text[start:end], the four numbers a, is a version or the number of a section.
func isNumbering(text string, start, end int, a [4]byte) bool {
	lead := before(text, start, 40)
	previous, next := byteAt(text, start-1), byteAt(text, end)
	hasPort := next == ':' && digit.at(text, end+1)
	if hasPort || strings.HasSuffix(lead, "//") {
		return false
	}
	endsInZeros := a[2] == 0 && a[3] == 0 && next != '/' // with a slash it is a network
	hasBuildSuffix := next == '+' || next == '~'
	afterOperator := oneOf(previous, "^~") || previous == '=' && oneOf(byteAt(text, start-2), "=<>~")
	if endsInZeros || hasBuildSuffix || afterOperator || strings.HasSuffix(lead, "§") {
		return true
	}
	if next == '-' && alnum.at(text, end+1) && a[0] < 32 { // 2.38.1.40-1, unless a second address follows
		if _, _, isRange := parseIPv4(text, end+1); !isRange {
			return true
		}
	}
	if endsInPackage(before(text, start, 160)) {
		return true
	}
	if numbering, decided := numberingByWords(lead, a); decided {
		return numbering
	}
	if oneOf(previous, "/-_") && letter.at(text, start-2) { // Chrome/120.0.6.71, libfoo-2.31.0.9
		return a[0] < 32 || a[1] == 0
	}
	small := a[0] < 10 && a[1] < 32 && a[2] < 32 || a[0] < 32 && a[1] < 10 && a[2] < 10 && a[3] < 32
	return small && scopeOfIPv4(a) == publicScope
}

// endsInPackage reports whether lead ends in a package as dotnet lists it, "> Some.Name", and perhaps other versions of it.
func endsInPackage(lead string) bool {
	_, row, _ := strings.Cut(lead, "  > ")
	end := dotted.end(row, 0)
	isPackage := upper.at(row, 0) && mixedCase(row[:end]) && strings.HasPrefix(row[end:], "  ")
	return isPackage && (digit | dot | space).all(row[end:]) && (strings.Contains(row[:end], ".") || digit.in(row[end:]))
}

// numberingByWords reads the last three words of lead, which stands before the four numbers a.
// The nearest word that speaks of a network or of a version decides.
func numberingByWords(lead string, a [4]byte) (numbering, decided bool) {
	end := len(lead)
	for n := range 3 {
		for end > 0 && !letter.has(lead[end-1]) {
			end--
		}
		start := letter.start(lead, end)
		w := strings.ToLower(lead[start:end])
		namesAddress := strings.HasSuffix(w, "addr") || strings.HasSuffix(w, "address") || strings.HasSuffix(lead[:end], "IP")
		if namesAddress || slices.Contains(networkWords, w) {
			return false, true
		}
		namesVersion := slices.Contains(versionWords, w) || strings.HasSuffix(w, "version")
		adjacent := n == 0 && len(lead)-end <= 6
		if namesVersion && (adjacent || a[0] < 20) {
			return true, true
		}
		end = start
	}
	return false, false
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
		if start < 0 || !oneOf(text[start], "23fF") || !hex.all(text[start:at-1]) {
			continue
		}
		if midWord := word.at(text, start-1) && text[start-1] != '-'; midWord {
			continue
		}
		at = (hex | colon).end(text, at)
		end := at
		if text[end-1] == ':' && text[end-2] != ':' {
			end--
		}
		// After another group of hex digits, this is the middle of something longer, such as a fingerprint.
		inList := byteAt(text, start-1) == ':' && hex.at(text, start-2) && hex.start(text, start-1) == alnum.start(text, start-1)
		if !inList && !alnum.at(text, end) && isIPv6(text[start:end]) && s.hides(scopeOfIPv6(text[start:end])) {
			s.claimAddress(start, end)
		}
	}
}

func isIPv6(s string) bool {
	if len(s) > 39 || strings.Contains(s, ":::") {
		return false
	}
	groups := 0
	for group := range strings.SplitSeq(s, ":") {
		if len(group) > 4 {
			return false
		}
		if group != "" {
			groups++
		}
	}
	gaps := strings.Count(s, "::")
	switch {
	case gaps == 0:
		return groups == 8
	case gaps > 1:
		return false
	case groups == 2:
		// Of the addresses with a gap between their only two groups, those like fe80::1 count, and 2024::12 does not.
		return s[5] != ':' || lowerCase(s[0]) == 'f'
	}
	return groups >= 3 && groups < 8
}

func scopeOfIPv6(s string) scope {
	s = strings.ToLower(s)
	switch {
	case startsWithAny(s, []string{"fc", "fd", "fe8"}):
		return privateScope
	case startsWithAny(s, []string{"f", "3", "2001:db8:", "2001:0db8:"}):
		return nobodysScope
	}
	return publicScope
}
