package wrapper

import (
	"testing"

	"downshift/cmd/ds-compact/internal/sieve"
)

func TestFooterCountsRepeats(t *testing.T) {
	for omitted, want := range map[sieve.Omitted]string{
		{Lines: 9}:             "[ds-compact: 9 routine lines omitted; DOWNSHIFT_EXEC=0 shows them]\n",
		{Lines: 9, Repeats: 4}: "[ds-compact: 9 routine lines omitted (4 repeated); DOWNSHIFT_EXEC=0 shows them]\n",
		{Lines: 1, Repeats: 1}: "[ds-compact: 1 routine line omitted (1 repeated); DOWNSHIFT_EXEC=0 shows it]\n",
	} {
		if got := Footer(omitted, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
