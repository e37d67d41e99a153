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
//
// # What is found
//
//   - Vendors' keys, JWTs, webhooks and keys in a URL's path. Package keyformat lists them and says how to add one.
//     A vendor's test key counts too.
//   - Private keys in PEM, OpenSSH, PGP and PuTTY blocks, even when numbered, in a diff, or cut by head or tail.
//   - Passwords in URLs, in the connection strings of JDBC, ADO.NET, libpq and Go's MySQL driver, and in .pgpass.
//   - Values after a name, in env files, YAML, JSON (also nested in a string), TOML, Makefiles, XML, headers, query
//     strings, flags, and code with its defaults. A password may have half a bit less than ContextMinEntropy.
//   - Cells of a table that stand to the right of such a name, or below it.
//   - Two or more quoted words after a password's name, unless they read as a message, and wallets' recovery phrases.
//   - Cookies with a random value of 16 characters, or of 8 with a digit under a name such as "sid".
//   - What echo, printf or <<< feeds to a command that reads a password, even a plain word.
//   - Bare tokens of up to 400 characters that have both cases and digits, and are not made of words. One case is
//     enough after a prefix such as "acme_sk_".
//
// # What stays
//
//   - Hashes, UUIDs, identifiers, versions, dates, SVG paths, file paths and URLs with random parts.
//   - Object ids such as "toolu_...", random values after a name such as "etag" or "userIds", records such as
//     "task:ID", and "?session=UUID" in an address on localhost.
//   - Certificates, public keys, data URIs and wrapped base64 files.
//   - References and samples, such as ${VAR}, <token>, form.password, changeme and postgres:postgres@.
//   - Cookie attributes, preferences such as theme=dark, and analytics cookies such as _ga.
//   - Private, loopback and documentation IP ranges, and public resolvers such as 8.8.8.8.
//   - Example and noreply addresses, fixture domains such as test.com, git remotes and "ssh user@host".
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
