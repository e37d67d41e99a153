// Package gemini tests our binaries in the real Gemini CLI. All its tests but those of ds-doctor need the e2e build tag.
package gemini

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
