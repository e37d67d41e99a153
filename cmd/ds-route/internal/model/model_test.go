package model

import "testing"

func TestTiersDoNotOverflow(t *testing.T) {
	if got := Tiers(-1e6, 1e6); got != [3]float64{0, 0, 1} {
		t.Errorf("got %v", got)
	}
}
