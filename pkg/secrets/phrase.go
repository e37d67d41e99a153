package secrets

import (
	"slices"
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// messageWords are common in labels and messages, and rare in the phrases that people use as passwords.
var messageWords = []string{
	"a", "an", "the", "is", "are", "was", "be", "been", "has", "have", "not", "no", "of", "to", "for", "in", "on", "at", "or", "and",
	"with", "from", "your", "you", "this", "that", "must", "should", "cannot", "does", "do", "too", "please", "enter", "required",
	"optional", "invalid", "incorrect", "wrong", "missing", "failed", "error", "expired", "characters", "value", "string",
	"de", "la", "el", "le", "du", "es", "est", "ist", "nicht", "der", "die", "das",
}

// countWords returns how many words v has, and how many of them belong in a message or speak of a secret.
func countWords(v string) (all, ofMessage int) {
	for w := range strings.FieldsSeq(strings.ToLower(v)) {
		w = strings.TrimRight(w, ".!?")
		all++
		if slices.Contains(messageWords, w) || naming.IsCredentialWord(strings.TrimSuffix(w, "s")) || naming.IsCredentialWord(w) {
			ofMessage++
		}
	}
	return all, ofMessage
}

// isPassphrase reports whether v, which has spaces in it, is a credential and not a label or a message.
func isPassphrase(n naming.Name, v string) bool {
	if !isASCII(v) || len(v) > 100 || !chars.Alnum.Has(v[0]) || strings.ContainsAny(v, `=:,()"`) {
		return false
	}
	words, ofMessage := countWords(v)
	inLowerCase := (chars.Lower | chars.Digit | chars.Space).All(v)
	namedPhrase := chars.HasSuffixFold(n.Text, "passphrase")
	if words >= 3 && ofMessage == 0 {
		// A label starts with a capital, in any language, but it has no digit.
		return inLowerCase && chars.Letter.In(v) || namedPhrase || isChosen(v)
	}
	if namesSecret(v) || n.Strength != naming.Password {
		return false
	}
	if words == 2 {
		return ofMessage == 0 && isTwoWordPassphrase(n, v)
	}
	// Google's app passwords are four groups of four letters.
	inGroups := len(v) == 19 && words == 4 && v[4] == ' ' && v[9] == ' '
	if inGroups && (chars.Lower | chars.Space).All(v) && chance.Randomness(v) > -5*chance.Bit {
		return true
	}
	clearName := namedPhrase || !chars.Lower.In(n.Text)
	return clearName && words >= 3 && inLowerCase
}

// labelWords describe a password or its field, in a label of two words.
var labelWords = []string{
	"short", "long", "weak", "strong", "empty", "blank", "hash", "hashed", "plain", "text", "field", "input", "hidden", "reset",
	"changed", "updated", "mismatch", "some", "user", "login", "current", "length", "only", "needed", "test",
}

// isTwoWordPassphrase reports whether v, which is two words, is a credential. Most such values are labels.
func isTwoWordPassphrase(n naming.Name, v string) bool {
	const minWord = 4
	if n.Text == "pass" || n.Text == "pwd" { // a step of a compiler, or a directory
		return false
	}
	for w := range strings.FieldsSeq(strings.ToLower(v)) {
		if len(w) < minWord || slices.Contains(labelWords, w) {
			return false
		}
	}
	endsInNumber := chars.Digit.At(v, len(strings.TrimRight(v, "!"))-1)
	if endsInNumber || strings.HasSuffix(n.Text, "PASSPHRASE") {
		return chars.Letter.In(v)
	}
	return (chars.Lower | chars.Space).All(v)
}

// A wallet's recovery phrase has this many words, each in lower case.
const (
	minRecoveryWords = 12
	maxRecoveryWords = 25
)

// recoveryPhraseEnd returns the end of the recovery phrase that is the value of n at text[at], or at if there is none.
func recoveryPhraseEnd(n naming.Name, text string, at int) int {
	end := at
	for next, words := at, 0; words <= maxRecoveryWords; words++ {
		stop := chars.Lower.End(text[:min(len(text), next+naming.MaxLength)], next)
		if stop-next < 3 {
			break
		}
		end, next = stop, stop+1
		if chars.ByteAt(text, end) != ' ' {
			break
		}
	}
	phrase := text[at:end]
	if strings.Count(phrase, " ")+1 < minRecoveryWords || chars.Alnum.At(text, end) {
		return at
	}
	isNamed := n.Strength > naming.Weak || chars.ContainsAny(strings.ToLower(n.Text), "mnemonic", "phrase", "seed")
	words, ofMessage := countWords(phrase)
	isStock := strings.HasPrefix(phrase, "test test ") || strings.HasPrefix(phrase, "abandon abandon ") // from test kits
	if !isNamed || words > maxRecoveryWords || ofMessage*4 > words || isStock {
		return at
	}
	return end
}

// testWords say that a value is for tests only.
var testWords = []string{"test", "tests", "testing", "e2e", "fake", "mock", "fixture", "stub", "unittest"}

// saysItIsATest reports whether v is only words and small numbers, and calls itself a credential for tests, as
// "test-password-789" does. One random piece, as in a vendor's key for its test mode, is enough to make it a secret.
func saysItIsATest(v string) bool {
	if len(v) > 100 || !isASCII(v) {
		return false
	}
	folded := strings.ToLower(v)
	if !chars.ContainsAny(folded, testWords...) {
		return false
	}
	var hasTestWord, hasCredentialWord bool
	for at := chars.Alnum.Next(v, 0); at < len(v); {
		end := pieceEnd(v, at)
		piece := folded[at:end]
		switch {
		case slices.Contains(testWords, piece):
			hasTestWord = true
		case naming.IsCredentialWord(piece):
			hasCredentialWord = true
		case chars.Digit.All(piece) && len(piece) > 4 && !chance.IsPattern(piece):
			return false
		case len(piece) > 3 && chars.Letter.All(piece) && chance.Randomness(piece) > 0:
			return false
		case len(piece) <= 3 && chars.Letter.All(piece) && (chars.Alnum.At(v, at-1) || chars.Alnum.At(v, end)):
			return false // random text falls into short pieces
		}
		at = chars.Alnum.Next(v, end)
	}
	return hasTestWord && hasCredentialWord
}

// pieceEnd returns the end of the word or number at v[at], in any style of identifier.
func pieceEnd(v string, at int) int {
	switch {
	case strings.HasPrefix(v[at:], "e2e"), strings.HasPrefix(v[at:], "E2E"):
		return at + len("e2e")
	case chars.Digit.Has(v[at]):
		return chars.Digit.End(v, at)
	case chars.Lower.At(v, at+1):
		return chars.Lower.End(v, at+1)
	}
	return max(at+1, chars.Upper.End(v, at))
}
