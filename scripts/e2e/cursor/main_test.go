// Package cursor tests our binaries against what Cursor documents. The client itself is not run.
package cursor

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
