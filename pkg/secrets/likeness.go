package secrets

import (
	"strings"

	"downshift/pkg/secrets/internal/chance"
	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/naming"
)

// A Likeness says how much a value, with nothing beside it, looks like a secret. It is for a caller that knows where
// the value came from, and so how much likeness to ask for.
type Likeness int

// The likenesses, from the least to the most.
const (
	// Unlike is a message, a path, a sample, or something too short to hide.
	Unlike Likeness = iota
	// Words is a plain word or a phrase.
	Words
	// Chosen is what people choose as a password, such as a word with a number.
	Chosen
	// Generated is long and random.
	Generated
)

// LikenessOf judges a value.
func LikenessOf(v string) Likeness {
	const minGenerated = 12
	if len(v) < minValue || len(Placeholders(v)) > 0 || isLocation(v) || saysItIsATest(v) {
		return Unlike
	}
	if chars.Space.In(v) {
		if isPassphrase(naming.Name{Text: "password", Strength: naming.Password}, v) && strings.Count(v, " ") > 1 {
			return Words
		}
		return Unlike
	}
	if len(v) >= minGenerated && (chance.IsHexKey(v) || chance.Randomness(v) >= 6*chance.Bit) {
		return Generated
	}
	isVariable := (chars.Upper | chars.Dash).All(v) && strings.Contains(v, "_")
	isTemplate := !chars.Alnum.At(v, 0) && isReference(v)
	switch {
	case isVariable, isTemplate, isSample(v), isTimestamp(v), isVersion(v), !chars.Alnum.In(v):
		return Unlike
	case isPassword(v), chance.Randomness(v) > 0:
		return Chosen
	}
	return Words
}

// IsSecretName reports whether the name of a variable, a field or a file says that it holds a secret, as DB_PASSWORD does.
func IsSecretName(identifier string) bool {
	identifier = strings.ReplaceAll(identifier, ".", "_")
	return naming.EndingAt(identifier, len(identifier)).Strength > naming.Weak
}
