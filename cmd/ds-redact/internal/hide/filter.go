package hide

import (
	"errors"
	"io"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/secrets"
)

// namesLimit is the most digests that Filter remembers in order to notice collisions. Later values get placeholders
// that are too long to collide.
const namesLimit = 200_000

// Filter copies a stream with its values replaced. It keeps none of them.
func Filter(out io.Writer, in io.Reader, o *secrets.Options, key vault.Key) error {
	var names vault.Names
	placeholder := func(kind secrets.Kind, value string) string {
		digest := key.Digest(value)
		if names.Len() >= namesLimit && !names.Has(digest) {
			return secrets.Placeholder(kind, digest[:vault.UnkeptDigits])
		}
		return secrets.Placeholder(kind, names.Digits(digest))
	}
	w := secrets.NewWriter(out, o, func(kind secrets.Kind, value string) string {
		return encodedLike(value, placeholder(kind, narrow(value)))
	})
	_, err := io.Copy(w, in)
	return errors.Join(err, w.Close())
}
