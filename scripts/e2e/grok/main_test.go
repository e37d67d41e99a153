// Package grok tests our binaries against what Grok documents. The client itself is not run.
package grok

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
