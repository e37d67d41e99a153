package script

import (
	"strings"
	"testing"
)

func TestWordsThatAreNotExact(t *testing.T) {
	t.Setenv("DOWNSHIFT_TEST_SET", "private")
	for _, c := range []struct {
		word string
		want Word
	}{
		{`*.log`, Word{Text: "*.log", Pattern: "*.log"}},
		{`'[a]'/*`, Word{Text: "[a]/*", Pattern: "[[]a]/*"}},
		{`\**`, Word{Text: "**", Pattern: "[*]*"}},
		{`a{1..9}`, Word{Text: "a{1..9}", Pattern: "a?*"}},
		{`$glob`, Word{Text: "a*", Pattern: "a*"}},
		{`"$glob"`, Word{Text: "a*"}},
		{`a/$x`, Word{Text: "a/$x", Pattern: "a/*", Unknown: true}},
		{`"$x"/a`, Word{Text: "$x/a", Pattern: "*/a", Unknown: true, UnknownStart: true}},
		{`~-/a`, Word{Text: "~-/a", Pattern: "*/a", Unknown: true, UnknownStart: true}},
		{`$((1 + 1))`, unknown("$((1 + 1))", nil)},
		{`${#glob}`, unknown("${#glob}", nil)},
		{`${glob##a}`, unknown("${glob##a}", nil)},
		{`${glob%.*}`, unknown("${glob%.*}", nil)},
		{`${x:?}`, unknown("${x:?}", nil)},

		// The hook's environment is never read into a word, but a default does not apply to what is set there.
		{`$DOWNSHIFT_TEST_SET`, unknown("$DOWNSHIFT_TEST_SET", nil)},
		{`${DOWNSHIFT_TEST_SET:-a}`, unknown("${DOWNSHIFT_TEST_SET:-a}", nil)},
	} {
		if got := follow(t, "glob='a*'; probe "+c.word).named("probe")[0].Args; len(got) != 1 || got[0] != c.want {
			t.Errorf("%s\n got: %+v\nwant: %+v", c.word, got, c.want)
		}
	}
}

func TestWellKnownValues(t *testing.T) {
	t.Setenv("TMPDIR", "/scratch")
	t.Setenv("CLAUDE_PROJECT_DIR", "/project")
	checkProbes(t, arguments, []lineCase{
		{`probe ~+ ~root ~other/a`, "/app|/root|/home/other/a"},
		{`probe $PWD $USER $TMPDIR $CLAUDE_PROJECT_DIR`, "/app|dev|/scratch|/project"},
		{`cd / && probe $OLDPWD ~-`, "/app|/app"},
		{`probe $(pwd) $(whoami) $(which a) $(mktemp -d)`, "/app|dev|/usr/bin/a|/scratch/" + mktempName},
		{`probe $(realpath missing/../a)`, "/app/a"},
		{`ssh host 'probe ~ $HOME $USER'`, "~|~|<$USER>"},
	})
}

func TestAnUnknownSubstitutionNamesItsCommand(t *testing.T) {
	source := func(c *Command) string {
		if from := c.Args[0].From; from != nil {
			return arguments(c) + " from " + from.Name
		}
		return arguments(c)
	}
	checkProbes(t, source, []lineCase{
		{`probe $(ls)`, "<$(ls)> from ls"},
		{`probe "$(ls | sort)"`, "<$(ls | sort)> from sort"},
		{`probe $(echo $x)`, "<$(echo $x)> from echo"},
		{`probe <(ls)`, "<<(ls)> from ls"},
		{`probe $(cat <(echo a))`, "<$(cat <(echo a))> from cat"},
		{`probe a/$(ls)`, "<a/$(ls)>"},
		{`probe $(x=a)`, "<$(x=a)>"},
	})
}

func TestEachPossibleValueIsSplitByItself(t *testing.T) {
	checkProbes(t, arguments, []lineCase{
		{`if test; then x='a b'; else x=c; fi; probe 1${x}2`, "1a|b2|1c2"},
		{`if test; then x=a; else x=; fi; probe $x/b "$x"/b`, "a/b|/b|a/b|/b"},
	})
}

func TestTooManyAlternativesBecomeUnknown(t *testing.T) {
	args := follow(t, "probe "+strings.Repeat("{a,b}", 20)).named("probe")[0].Args
	if len(args) != maxAlternatives || !args[0].Unknown {
		t.Errorf("got %d words, the first being %+v", len(args), args[0])
	}
}
