package hide

import (
	"strings"
	"testing"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

func TestAFullVaultHidesEachSecretAndItsPieces(t *testing.T) {
	isolate(t)
	v, _ := hider(t, "s")
	var values []vault.Value
	var pieces []string
	for i := range 10_000 {
		text := token(uint64(100+i), 21)
		values = append(values, vault.Value{Text: text})
		pieces = append(pieces, text)
		if piece := text[i%10:][:vault.MinPart]; secrets.Fragment(piece) {
			pieces = append(pieces, piece)
		}
	}
	if err := v.Add(values); err != nil {
		t.Fatal(err)
	}
	_, hide := hider(t, "s")
	got := shape(hide(hook.Text{Value: strings.Join(pieces, " ")}))
	if shown := strings.Fields(strings.ReplaceAll(got, "§", "")); len(shown) > 0 || len(pieces) < 15_000 {
		t.Errorf("%d of %d pieces are shown", len(shown), len(pieces))
	}
}
