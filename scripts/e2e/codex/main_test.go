// Package codex tests our binaries in the real Codex. All its tests need the e2e build tag.
package codex

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
