package hide

import (
	"flag"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func token(seed uint64, n int) string {
	const letters = "abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789"
	r, text := rand.New(rand.NewPCG(seed, 0)), make([]byte, n)
	for i := range text {
		text[i] = letters[r.IntN(len(letters))]
		if i%4 == 2 {
			text[i] = '2' + text[i]%8
		}
	}
	return string(text)
}

type fataler interface{ Fatal(...any) }

func hider(t fataler, session string) (*vault.Vault, func(...hook.Text) string) {
	v, err := vault.Open(session, 0)
	if err != nil {
		t.Fatal(err)
	}
	return v, func(texts ...hook.Text) string {
		hidden, _, err := Texts(texts, new(secrets.DefaultOptions()), v)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(hidden, "|")
	}
}

func isolate(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
}

// shape writes each placeholder as §.
func shape(text string) string {
	return Replace(text, secrets.Placeholders(text), func(secrets.Match) string { return "§" })
}

func TestAKnownValueIsHiddenWhereverItStands(t *testing.T) {
	isolate(t)
	_, hide := hider(t, "s")
	long, short := token(1, 21), token(2, 7) // neither is found bare
	event := []hook.Text{{Value: "x" + long + "x"}, {Name: "api_key", Value: long}, {Value: "mysql://app:" + short + "@db"}}
	if got := shape(hide(event...)); got != "x§x|§|mysql://app:§@db" {
		t.Errorf("in one event: %s", got)
	}
	for _, c := range []struct {
		text, want string
		cuts       []int
	}{
		{"a " + short + " b a" + short, "a § b a" + short, nil},
		{"kept " + long[:10], "kept " + long[:10], nil},
		{"split " + long[3:19] + " here", "split § here", nil},
		{"cut " + long[:9] + "|||" + long[12:] + " on", "cut §|||§ on", []int{13, 16}},
		{"unseen " + token(3, 15) + "|||word", "unseen §|||word", []int{22, 25}},
	} {
		if got := shape(hide(hook.Text{Value: c.text, Cuts: c.cuts})); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestALongTextIsHiddenAsItsPartsAre(t *testing.T) {
	isolate(t)
	_, hide := hider(t, "s")
	known := token(6, 16)
	hide(hook.Text{Name: "api_key", Value: known})
	// The address is found only once the known value in front of it is hidden.
	glued, filler := known+"93.184."+"216.34\n", strings.Repeat("an ordinary line\n", longText/17)
	got := shape(hide(hook.Text{Value: glued + filler + glued + "a\n" + glued + filler}))
	if want := "§§\n§§\na\n§§\n"; strings.ReplaceAll(got, filler, "") != want || strings.Count(got, filler) != 2 {
		t.Errorf("got %.200q, want %q", strings.ReplaceAll(got, filler, ""), want)
	}
}

func TestRestoringUndoesHidingAndHidingTwiceChangesNothing(t *testing.T) {
	isolate(t)
	a, b := token(4, 36), token(5, 14)
	pieces := []string{
		a, b, a[:20], a[15:], "gh" + "p_" + a, "API_KEY=", `"password": "`, "Bearer ", "postgres://app:", "@db/x", "sam@" + "shop-team.dev",
		"93.184." + "216.34", " ", " ", "\n", "\r\n", `"`, `\n`, "\x1b[32m", "é", "\xff", "[", "]", "word",
	}
	rapid.Check(t, func(t *rapid.T) {
		v, hide := hider(t, "s")
		defer func() { _ = v.Delete() }()
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 14).Draw(t, "pieces"), "")
		hidden := hide(hook.Text{Value: text})
		restored := Replace(hidden, secrets.Placeholders(hidden), func(m secrets.Match) string {
			value, _ := v.Resolve(hidden[m.Start:m.End])
			return value.Text
		})
		if again := hide(hook.Text{Value: hidden}); restored != text || again != hidden {
			t.Fatalf("hidden %q\nagain  %q\nrestored %q", hidden, again, restored)
		}
	})
}
