package world

import (
	"encoding/json"
	"strings"
	"testing"
)

// JSON encodes a value, which must be encodable.
func JSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Want checks that a text has each of the parts, and none of those that have "!" in front. A failure starts with what.
func Want(t *testing.T, what, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if bare, unwanted := strings.CutPrefix(part, "!"); strings.Contains(text, bare) == unwanted {
			t.Errorf("%s: want %q in: %.3000s", what, part, text)
		}
	}
}

// WantNoSecret checks that a text holds not even a piece of any secret. Each secret is under the name of its source.
func WantNoSecret(t *testing.T, what, text string, secrets map[string]string) {
	t.Helper()
	const piece = 10
	for source, secret := range secrets {
		for i := len(secretPrefix); i+piece <= len(secret); i += 2 {
			if at := strings.Index(text, secret[i:i+piece]); at >= 0 {
				t.Fatalf("%s has the secret from %s, after: %s", what, source, text[max(0, at-300):at])
			}
		}
	}
}
