// Package address tells IP and e-mail addresses from the versions, logins and samples that look like them.
package address

import (
	"slices"
	"strconv"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
)

// A Scope says who can reach an address.
type Scope int

// The scopes.
const (
	Public Scope = iota
	Private
	Nobodys // loopback, documentation, multicast, reserved
)

var ipv4Ranges = [...]struct {
	network [4]byte
	bits    int
	scope   Scope
}{
	{[4]byte{0}, 8, Nobodys},
	{[4]byte{10}, 8, Private},
	{[4]byte{100, 64}, 10, Private},
	{[4]byte{127}, 8, Nobodys},
	{[4]byte{169, 254}, 16, Private},
	{[4]byte{172, 16}, 12, Private},
	{[4]byte{192, 0, 0}, 24, Nobodys},
	{[4]byte{192, 0, 2}, 24, Nobodys},
	{[4]byte{192, 168}, 16, Private},
	{[4]byte{198, 18}, 15, Nobodys},
	{[4]byte{198, 51, 100}, 24, Nobodys},
	{[4]byte{203, 0, 113}, 24, Nobodys},
	{[4]byte{224}, 3, Nobodys},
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

// IsPublicResolver reports whether ip is a name server that anyone may use.
func IsPublicResolver(ip string) bool { return slices.Contains(publicResolvers, ip) }

// ParseIPv4 reads four numbers that stand alone.
func ParseIPv4(text string, start int) (address [4]byte, end int, ok bool) {
	continuesName := chars.Letter.At(text, start-1) || chars.ByteAt(text, start-1) == '.' && chars.Alnum.At(text, start-2)
	if continuesName {
		return address, 0, false
	}
	end = start - 1
	for part := range address {
		from := end + 1
		end = chars.Digit.End(text, from)
		number := text[from:end]
		leadingZero := len(number) > 1 && number[0] == '0'
		lacksDot := part < 3 && chars.ByteAt(text, end) != '.'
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
	if chars.ByteAt(text, end) == '.' && chars.Alnum.At(text, end+1) {
		port := chars.Digit.End(text, end+1)
		return address, end, port > end+2 && (chars.ByteAt(text, port) == ':' || strings.HasPrefix(text[port:], " > "))
	}
	return address, end, !chars.Letter.At(text, end)
}

// ScopeOfIPv4 says who can reach an address.
func ScopeOfIPv4(address [4]byte) Scope {
	number := func(a [4]byte) uint32 { return uint32(a[0])<<24 | uint32(a[1])<<16 | uint32(a[2])<<8 | uint32(a[3]) }
	for _, r := range ipv4Ranges {
		if (number(address)^number(r.network))>>(32-r.bits) == 0 {
			return r.scope
		}
	}
	return Public
}

// IsNumbering reports whether text[start:end], the four numbers a, is a version or the number of a section.
func IsNumbering(text string, start, end int, a [4]byte) bool {
	lead := chars.Before(text, start, 40)
	previous, next := chars.ByteAt(text, start-1), chars.ByteAt(text, end)
	hasPort := next == ':' && chars.Digit.At(text, end+1)
	if hasPort || strings.HasSuffix(lead, "//") {
		return false
	}
	endsInZeros := a[2] == 0 && a[3] == 0 && next != '/' // with a slash it is a network
	hasBuildSuffix := next == '+' || next == '~'
	afterOperator := chars.OneOf(previous, "^~") || previous == '=' && chars.OneOf(chars.ByteAt(text, start-2), "=<>~")
	if endsInZeros || hasBuildSuffix || afterOperator || strings.HasSuffix(lead, "§") {
		return true
	}
	if next == '-' && chars.Alnum.At(text, end+1) && a[0] < 32 { // 2.38.1.40-1, unless a second address follows
		if _, _, isRange := ParseIPv4(text, end+1); !isRange {
			return true
		}
	}
	if endsInPackage(chars.Before(text, start, 160)) {
		return true
	}
	if numbering, decided := numberingByWords(lead, a); decided {
		return numbering
	}
	if chars.OneOf(previous, "/-_") && chars.Letter.At(text, start-2) { // Chrome/120.0.6.71, libfoo-2.31.0.9
		return a[0] < 32 || a[1] == 0
	}
	small := a[0] < 10 && a[1] < 32 && a[2] < 32 || a[0] < 32 && a[1] < 10 && a[2] < 10 && a[3] < 32
	return small && ScopeOfIPv4(a) == Public
}

// endsInPackage reports whether lead ends in a package as dotnet lists it, "> Some.Name", and perhaps other versions of it.
func endsInPackage(lead string) bool {
	_, row, _ := strings.Cut(lead, "  > ")
	end := chars.Dotted.End(row, 0)
	isPackage := chars.Upper.At(row, 0) && chance.MixedCase(row[:end]) && strings.HasPrefix(row[end:], "  ")
	onlyVersionsFollow := (chars.Digit | chars.Dot | chars.Space).All(row[end:])
	return isPackage && onlyVersionsFollow && (strings.Contains(row[:end], ".") || chars.Digit.In(row[end:]))
}

// numberingByWords reads the last three words of lead, which stands before the four numbers a.
// The nearest word that speaks of a network or of a version decides.
func numberingByWords(lead string, a [4]byte) (numbering, decided bool) {
	end := len(lead)
	for n := range 3 {
		for end > 0 && !chars.Letter.Has(lead[end-1]) {
			end--
		}
		start := chars.Letter.Start(lead, end)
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

// IsIPv6 reports whether s, which is hex digits and colons, is an address.
func IsIPv6(s string) bool {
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
		return s[5] != ':' || chars.LowerCase(s[0]) == 'f'
	}
	return groups >= 3 && groups < 8
}

// ScopeOfIPv6 says who can reach the address s, which is valid.
func ScopeOfIPv6(s string) Scope {
	s = strings.ToLower(s)
	switch {
	case chars.StartsWithAny(s, []string{"fc", "fd", "fe8"}):
		return Private
	case chars.StartsWithAny(s, []string{"f", "3", "2001:db8:", "2001:0db8:"}):
		return Nobodys
	}
	return Public
}
