package efforts

import (
	"testing"

	"downshift/pkg/catalog"
)

func TestLevel(t *testing.T) {
	var unknown catalog.Effort
	for level, want := range map[string]catalog.Effort{"none": catalog.Low, "minimal": catalog.Low, "high": catalog.High, "ultra": unknown} {
		if got := Level(level); got != want {
			t.Errorf("%s: got %v, want %v", level, got, want)
		}
	}
}
