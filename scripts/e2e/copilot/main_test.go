// Package copilot tests our binaries in the real GitHub Copilot CLI. The tests that run the client need the e2e build tag.
package copilot

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
