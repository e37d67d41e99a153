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

func TestRowsOfAWebBuildAreKnownWithoutTheirHeading(t *testing.T) {
	for rows, want := range map[string]string{
		"├ ƒ /api/cart\n│ └ /api/cart/1\n└ ○ /shop   310 kB   412 kB\n":            "└ ○ /shop   310 kB   412 kB\n",
		"dist/a.js  2.00 kB │ gzip: 1.00 kB\ndist/a.png  9.00 kB\n✓ built in 1s\n": "✓ built in 1s\n",
		"├── /a/tree\ndist/a.png  9.00 kB\n":                                       "├── /a/tree\ndist/a.png  9.00 kB\n",
	} {
		r := start("npm run build", 0)
		r.Gap()
		r.feed("cut\n" + rows)
		if got := r.finish(); got != "cut\n"+want {
			t.Errorf("%q: got %q", rows, got)
		}
	}
}
