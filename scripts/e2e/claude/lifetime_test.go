//go:build e2e

package claude

import (
	"strings"
	"testing"
)

// wantCacheTTL runs the client, and checks the lifetime of every cache mark in the main conversation. A mark that names
// none lives for five minutes.
func (w *World) wantCacheTTL(ttl string) {
	w.T.Helper()
	request := w.Run(Script{}).lane(mainLane)[0].raw
	marks, long := strings.Count(request, `"cache_control":`), strings.Count(request, `"ttl":"1h"`)
	wantLong := map[string]int{"5m": 0, "1h": marks}[ttl]
	if marks == 0 || long != wantLong {
		w.T.Errorf("%d of %d cache marks are for one hour, want all for %s", long, marks, ttl)
	}
}

func TestSetupCacheTTLChangesTheCacheMarks(t *testing.T) {
	t.Parallel()
	w := New(t)
	w.SetUp("--cache-ttl", "1h")
	w.wantCacheTTL("1h")
	w.SetUp("--cache-ttl", "5m", "--scope", "project")
	w.wantCacheTTL("5m")
	w.SetUp("--undo")

	// ds-setup warns of each of these.
	for _, variable := range []string{"FORCE_PROMPT_CACHING_5M=1", "CLAUDE_CODE_PROMPT_CACHE_TTL=5m"} {
		w.Setenv(variable)
		w.wantCacheTTL("5m")
		name, _, _ := strings.Cut(variable, "=")
		w.Setenv(name + "=")
	}
	w.wantCacheTTL("1h")
	w.SetUp("--undo")
	w.wantCacheTTL("5m")

	// It does not warn of this one, which the setting beats.
	w.SetUp("--cache-ttl", "5m")
	w.Setenv("ENABLE_PROMPT_CACHING_1H=1")
	w.wantCacheTTL("5m")
}
