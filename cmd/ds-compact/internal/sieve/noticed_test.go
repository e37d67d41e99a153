package sieve

import "testing"

func TestAScriptDropsWhatTheToolAloneDoes(t *testing.T) {
	for _, tool := range []string{"bun", "dotnet", "swift", "xcodebuild", "next", "vite", "astro", "tsup"} {
		for _, c := range recordings(t, "tools/"+tool+"-*") {
			if got, want := sift("npm test", c.output, 0), sift(c.command, c.output, 0); got != want {
				t.Errorf("%s: got:\n%s\nwant:\n%s", c.dir, got, want)
			}
		}
	}
}
