// Package docs holds the documents, the claims of SECURITY.md and the shell completion to the code.
package docs

import (
	"testing"

	"downshift/scripts/e2e/world"
)

func TestMain(m *testing.M) { world.Main(m) }
