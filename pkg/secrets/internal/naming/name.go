// Package naming reads what an identifier, a key or a flag says about the value that follows it.
package naming

import (
	"strings"

	"downshift/pkg/secrets/internal/chars"
)

// A Strength says how strongly a name suggests a secret. The stronger the name, the less its value must look like one.
type Strength int

// The strengths.
const (
	Unnamed  Strength = iota // the name says nothing
	Weak                     // "key", "signature": it must be plainly random
	Strong                   // "token", "api_key": it must not be words
	Password                 // people choose these, so it may be words with a digit or a sign
)

// MaxLength is how much of the end of a name is read.
const MaxLength = 64

// A Name is what an identifier, a key or a flag says about the value that follows it.
type Name struct {
	Text     string
	Strength Strength
	Public   bool // the value is an id, a hash or the like
}

// A role is what one word does in a name.
type role int

const (
	otherWord    role = iota
	passwordWord      // names a password: db_passwd
	secretWord        // names a credential: auth_token
	keyWord           // names a credential or not, by the word before it
	weakWord          // sometimes names a credential: salt
	qualifier         // makes a key a credential: api_key
	suffix            // leaves the meaning of what precedes it: token_prod
	idWord            // makes the value an id, if it is the last word: request_id
	publicWord        // makes the value public, if it is one of the last two words: public_key
	plainKind         // makes a key or token no credential: cache_key
)

func roleOf(w []byte) role {
	switch string(w) {
	case "password", "passwd", "passphrase", "pass", "pwd", "pw", "passcode", "psk", "senha", "passwort",
		"requirepass", "masterauth", "rootpw", "bindpw", "storepass", "keypass", "sshpass", "dbpass":
		return passwordWord
	case "secret", "secrets", "token", "apikey", "auth", "authorization", "bearer", "credential", "credentials", "creds",
		"jwt", "pat", "pepper", "accesskey", "secretkey", "privatekey", "privkey", "authkey", "appkey", "masterkey",
		"sessionid", "phpsessid", "jsessionid":
		return secretWord
	case "key", "keys":
		return keyWord
	case "sig", "salt", "session", "sid", "cookie", "hmac", "seed", "tokens", "mnemonic", "phrase":
		return weakWord
	case "api", "access", "private", "priv", "signing", "encryption", "master", "license", "licence", "app", "application",
		"account", "client", "shared", "service", "subscription", "admin", "write", "deploy", "consumer", "aes", "enc",
		"webhook", "server", "sdk", "routing", "integration", "preshared":
		return qualifier
	case "prod", "production", "dev", "development", "staging", "stage", "test", "live", "local", "old", "new", "base",
		"value", "data", "b", "v", "hex", "str", "string", "raw", "plain", "secondary", "backup", "confirmation":
		return suffix
	case "id", "ids", "uid", "uuid", "guid", "hash", "sha", "md", "h", "digest", "checksum", "sum", "integrity", "etag",
		"nonce", "cursor", "fingerprint", "thumbprint", "commit", "rev", "revision", "ref", "signature", "kid", "oid",
		"path", "file", "filename", "dir", "href", "src", "address", "cid", "class", "slug", "boundary",
		"version", "trace", "image", "func", "type", "shasum", "buildid":
		return idWord
	case "public", "pub", "pubkey", "publickey", "publishable", "certificate", "cert", "site", "sitekey", "hashed":
		return publicWord
	case "cache", "idempotency", "partition", "sort", "foreign", "row", "object", "page", "next", "continuation",
		"pagination", "sync", "gpg", "pgp", "host", "lock", "dedup", "s", "storage", "translation", "metadata":
		return plainKind
	}
	// Words that are run together, as in PGPASSWORD.
	if len(w) > 6 {
		switch tail := string(w[len(w)-6:]); {
		case tail == "ssword", tail == "passwd":
			return passwordWord
		case tail == "secret", tail == "apikey", tail[1:] == "token":
			return secretWord
		}
	}
	return otherWord
}

// lastWord returns the role of the last word of an identifier in any style, and what precedes that word.
func lastWord(s string) (role, string) {
	end := len(s)
	for end > 0 && !chars.Letter.Has(s[end-1]) {
		end--
	}
	start := chars.Lower.Start(s, end)
	if start == end {
		start = chars.Upper.Start(s, end)
	} else if chars.Upper.At(s, start-1) {
		start--
	}
	var folded [24]byte
	w := s[max(start, end-len(folded)):end]
	for i := range len(w) {
		folded[i] = chars.LowerCase(w[i])
	}
	return roleOf(folded[:len(w)]), s[:start]
}

// EndingAt reads the name that ends before text[end]. Its last word decides:
// DB_PASSWORD holds a password, and PASSWORD_FILE does not.
func EndingAt(text string, end int) Name {
	lead := chars.Before(text, end, MaxLength)
	n := Name{Text: lead[chars.Word.Start(lead, len(lead)):]}
	last, rest := lastWord(n.Text)
	for last == suffix && rest != "" {
		last, rest = lastWord(rest)
	}
	if last == otherWord {
		return n
	}
	prior, rest := lastWord(rest)
	isKeyOrToken := last == keyWord || last == secretWord && chars.HasSuffixFold(n.Text, "token")
	hasMoreWords := prior != otherWord || rest != "" || len(n.Text) > len("_keys")
	switch {
	case last == idWord && prior == keyWord && chars.HasSuffixFold(strings.TrimRight(rest, "_-"), "access"):
		n.Strength = Strong // half of an AWS credential
	case last == idWord, last == publicWord, last != passwordWord && prior == publicWord, prior == plainKind && isKeyOrToken:
		n.Public = true
	case last == passwordWord:
		n.Strength = Password
	case last == secretWord, last == keyWord && (prior == qualifier || prior == secretWord || prior == weakWord):
		n.Strength = Strong
	case last == keyWord && hasMoreWords && !chars.Lower.In(n.Text):
		n.Strength = Strong // STRIPE_KEY
	case last == keyWord, last == weakWord:
		n.Strength = Weak
	}
	return n
}

// IsCredentialWord reports whether a word in lower case is one such as "password" or "key".
func IsCredentialWord(w string) bool {
	r := roleOf([]byte(w))
	return r == passwordWord || r == secretWord || r == keyWord
}
