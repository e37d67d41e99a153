// Package opencode tests our binaries in the real OpenCode. All its tests but those of ds-doctor need the e2e build tag.
package opencode

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
