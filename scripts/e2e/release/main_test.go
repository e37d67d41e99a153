// Package release tests how a release is built and installed, and that what earlier releases stored is still read.
package release

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
