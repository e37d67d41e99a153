package line

import (
	"slices"
	"testing"
)

func TestScanTellsRedirectsFromWords(t *testing.T) {
	for _, c := range []struct {
		line             string
		words, redirects []string
	}{
		{"make 2>&1", []string{"make"}, []string{"2>&1"}},
		{"make -j 2 > log", []string{"make", "-j", "2"}, []string{"> log"}},
		{"make>>log <in", []string{"make"}, []string{">>log", "<in"}},
		{"make &>log", []string{"make"}, []string{"&>log"}},
		{`make "a > b" '&' c\>d`, []string{"make", "a > b", "&", "c>d"}, nil},
	} {
		commands := Scan(c.line)
		redirects := Command{Words: commands[0].Redirects}.Texts()
		if len(commands) != 1 || !slices.Equal(commands[0].Texts(), c.words) || !slices.Equal(redirects, c.redirects) {
			t.Errorf("%s: got %+v", c.line, commands)
		}
	}
}
