package secrets

import (
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"downshift/pkg/secrets/internal/chars"
	"downshift/pkg/secrets/internal/keyformat"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func draw(r *rand.Rand, c chars.Class, n int) string {
	var b []byte
	for len(b) < n {
		if x := byte(r.IntN(128)); c.Has(x) {
			b = append(b, x)
		}
	}
	return string(b)
}

// drawFrom returns n random letters and digits of an alphabet.
func drawFrom(r *rand.Rand, alphabet keyformat.Alphabet, n int) string {
	var c chars.Class
	for _, b := range []byte(alphabet) {
		c |= chars.Classes[b]
	}
	return draw(r, c&chars.Alnum, n)
}

// fake fills a template, so that no key is ever stored. ‹a20› is 20 random letters
// and digits; b is base64, h hex, u upper case and s lower case with digits. ¦ only splits a telling word.
func fake(template string) string {
	r := rand.New(rand.NewPCG(1, uint64(crc32.ChecksumIEEE([]byte(template)))))
	alphabets := map[byte]chars.Class{
		'a': chars.Alnum, 'b': chars.Alnum | chars.Plus, 'h': chars.Digit | chars.HexLower,
		'u': chars.Upper | chars.Digit, 's': chars.Lower | chars.Digit,
	}
	parts := strings.Split(strings.ReplaceAll(template, "¦", ""), "‹")
	for i, part := range parts[1:] {
		slot, rest, _ := strings.Cut(part, "›")
		n, _ := strconv.Atoi(slot[1:])
		parts[i+1] = draw(r, alphabets[slot[0]], n) + rest
	}
	return strings.Join(parts, "")
}

func rewrite(text string, o *Options, replace func(Kind, string) string) string {
	var b strings.Builder
	at := 0
	for _, m := range Find(text, o) {
		b.WriteString(text[at:m.Start] + replace(m.Kind, text[m.Start:m.End]))
		at = m.End
	}
	return b.String() + text[at:]
}

func placeholderFor(kind Kind, value string) string {
	return Placeholder(kind, fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(value))))
}

func hide(text string) string {
	o := DefaultOptions()
	return rewrite(text, &o, placeholderFor)
}

var unmark = strings.NewReplacer("«", "", "»", "")

// checkWith requires that exactly what stands between « and » is found.
func checkWith(t *testing.T, o Options, templates ...string) {
	t.Helper()
	for _, template := range templates {
		want := fake(template)
		if got := rewrite(unmark.Replace(want), &o, func(_ Kind, v string) string { return "«" + v + "»" }); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func check(t *testing.T, templates ...string) {
	t.Helper()
	checkWith(t, DefaultOptions(), templates...)
}

const (
	beginKey = "-----BEGIN PRIV¦ATE KEY-----"
	endKey   = "-----END PRIV¦ATE KEY-----"
)
