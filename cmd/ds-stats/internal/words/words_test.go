package words

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	wrapped := func(text string, separators ...string) string {
		return strings.Join(Wrap(text, 10, separators...), "|")
	}
	for _, c := range []struct{ got, want string }{
		{Counted(1, "day"), "1 day"},
		{Counted(int64(1200), "day"), "1,200 days"},
		{Percent(0), "0.0%"},
		{Percent(0.0002), "<0.1%"},
		{Percent(0.0999), "10%"},
		{Percent(1), "100%"},
		{wrapped("one two three"), "one two|three"},
		{wrapped("seven, a b c", ", "), "seven,|a b c"},
		{wrapped("a-very-long-name and then some more"), "a-very-long-name|and then|some more"},
		{Code("/src/café"), "`/src/café`"},
		{Code("a|`b @c"), "<code>a&#124;&#96;b &#64;c</code>"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
