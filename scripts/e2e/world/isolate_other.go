//go:build !e2e || !linux

package world

import "testing"

// Without the e2e tag no client runs, and only Linux has network namespaces. In both cases the tests run as they are.

func runIsolated(m *testing.M) (code int) { return m.Run() }

func runIfIsolated(*testing.M) {}
