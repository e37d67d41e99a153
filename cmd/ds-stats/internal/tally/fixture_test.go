package tally

import (
	"encoding/json"
	"os"
	"regexp"
	"testing"

	"downshift/cmd/ds-stats/internal/export"
)

func TestTheLogOfVersion1StillGivesItsExport(t *testing.T) {
	got, err := Log("../../testdata/v1", now, 30, nil)
	if err != nil {
		t.Fatal(err)
	}
	want, err := export.Merge([]string{"../../testdata/v1/export.json"}, os.Stdin)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "sessions with compaction", got.TextSavings.Compaction.Priced > 0, true)
	equal(t, "last seen", got.LastSeen.Compact, "2026-03-30")
	got.TextSavings, got.LastSeen = export.TextSavings{}, export.LastSeen{} // The sample is older than these keys.
	equal(t, "counts", withoutPrices(got), withoutPrices(want))
	equal(t, "control group", got.Groups.Control.Total().Count, want.Groups.Control.Total().Count)
}

// withoutPrices leaves out what a new price list changes.
func withoutPrices(e *export.Export) string {
	counts := *e
	counts.Groups, counts.PricesAsOf = export.Groups{}, nil
	text, _ := json.Marshal(counts)
	return regexp.MustCompile(`_usd":[^,}]+`).ReplaceAllString(string(text), `_usd":0`)
}
