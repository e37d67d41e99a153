// Package kiro tests our binaries against what Kiro documents. The client itself is not run.
package kiro

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
