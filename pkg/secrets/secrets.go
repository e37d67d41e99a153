// Package secrets finds secrets, e-mail addresses and public IP addresses in
// text, and knows the placeholders that stand for them.
//
// Call [Find] on a whole text, or write a stream through [NewWriter]. Neither
// keeps a value or chooses a placeholder's digits: that is the caller's job.
//
// Text is read a line at a time, without its colour codes, in time linear in
// its length. All knowledge is in static tables, so the first call in a process
// has nothing to prepare.
//
// To read the code, start at find.go. It applies the rules to each line. A rule is
// a method named findSomething, which claims the places that it takes for values.
// The internal packages have what the rules are built from.
package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// Kind says what sort of value was found.
type Kind int

// The kinds of value.
const (
	Secret Kind = iota
	Email
	IP
)

// String returns the kind as a placeholder spells it.
func (k Kind) String() string {
	switch k {
	case Email:
		return "EMAIL"
	case IP:
		return "IP"
	default:
		return "SECRET"
	}
}

// Match is the place of one value: text[Start:End], a piece of one line.
type Match struct {
	Start, End int
	Kind       Kind
}

// Options say what to find. Start from [DefaultOptions].
type Options struct {
	// Secrets, Emails and IPs turn each kind on. PrivateIPs extends IPs to the
	// private, shared and link-local ranges.
	Secrets, Emails, IPs, PrivateIPs bool
	// MinEntropy is the entropy, in bits per character, that a bare token must exceed.
	// ContextMinEntropy is the same for a value after a name such as "password".
	MinEntropy, ContextMinEntropy float64
	// MinLength is the length of the shortest bare token.
	MinLength int
	// Allow exempts exact values. AllowEmails exempts addresses or domains, in any
	// letter case. AllowPrefixes exempts the values that start with one of them.
	// A token that starts with one of DenyPrefixes is a secret unless it is in Allow.
	Allow, AllowEmails, AllowPrefixes, DenyPrefixes []string
	// ExtraPrefixes come from a project's policy. They act as DenyPrefixes do,
	// even when Secrets is off.
	ExtraPrefixes []string
}

// DefaultOptions finds everything but private IP addresses.
func DefaultOptions() Options {
	return Options{Secrets: true, Emails: true, IPs: true, MinEntropy: 3.6, ContextMinEntropy: 3.0, MinLength: 24}
}

// Allows reports whether the user has exempted value.
func (o *Options) Allows(value string, kind Kind) bool {
	if slices.Contains(o.Allow, value) {
		return true
	}
	if kind == Secret && (chars.StartsWithAny(value, o.DenyPrefixes) || chars.StartsWithAny(value, o.ExtraPrefixes)) {
		return false
	}
	return chars.StartsWithAny(value, o.AllowPrefixes) || kind == Email && o.allowsEmail(value)
}

func (o *Options) allowsEmail(address string) bool {
	domain := address[strings.LastIndexByte(address, '@')+1:]
	return slices.ContainsFunc(o.AllowEmails, func(allowed string) bool {
		return strings.EqualFold(allowed, address) || strings.EqualFold(strings.TrimPrefix(allowed, "@"), domain)
	})
}
