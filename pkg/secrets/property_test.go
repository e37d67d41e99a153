package secrets

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func pieces() []string {
	all := slices.Concat(namedCases, cookieCases, pipedCases, addressCases, blockCases, formCases, harmlessCases, []string{
		"\n", "\r\n", " ", `"`, "'", `\`, `\n`, "=", ":", "@", ",", ".", "-", "+", "\x1b[1m", "password", "token=", "password='",
		"‹a30›", "‹b64›\n", "83920174652", "é", "\x00", "|", beginKey + "\n", endKey, Placeholder(Secret, "164d0c98"),
	})
	for i, p := range all {
		all[i] = unmark.Replace(fake(p))
	}
	return all
}

func texts() *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces()), 0, 12), func(p []string) string { return strings.Join(p, "") })
}

func stream(text string, size int) string {
	var out strings.Builder
	o := DefaultOptions()
	w := NewWriter(&out, &o, placeholderFor)
	for chunk := range slices.Chunk([]byte(text), size) {
		_, _ = w.Write(chunk)
	}
	_ = w.Close()
	return out.String()
}

func TestHidingTwiceChangesNothing(t *testing.T) {
	texts := texts()
	rapid.Check(t, func(t *rapid.T) {
		if once := hide(texts.Draw(t, "text")); hide(once) != once {
			t.Fatalf("\n once %q\ntwice %q", once, hide(once))
		}
	})
}

func TestJSONStaysJSON(t *testing.T) {
	texts := texts()
	rapid.Check(t, func(t *rapid.T) {
		a, b := texts.Draw(t, "a"), texts.Draw(t, "b")
		inner, _ := json.Marshal(map[string]any{a: 83920174652, "password": b, "token": 8392017465283920174, "z": []any{b, 83920174652, a}})
		outer, _ := json.Marshal([]string{string(inner)})
		for _, text := range []string{string(inner), string(outer)} {
			if got := hide(text); !json.Valid([]byte(got)) {
				t.Fatalf("%s\nbecame\n%s", text, got)
			}
		}
	})
}

func TestChunkingDoesNotMatter(t *testing.T) {
	texts := texts()
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		if got := stream(text, rapid.IntRange(1, 100).Draw(t, "size")); got != hide(text) {
			t.Fatalf("\n got %q\nwant %q", got, hide(text))
		}
	})
	field := fake(`"note":"some plain words","token":"‹h32›",`)
	huge := strings.Repeat(field, 2*maxLine/len(field)+100)
	if got := stream(huge, 4099); got != hide(huge) || len(Placeholders(got)) != len(huge)/len(field) {
		t.Error("a huge line was not hidden in full")
	}
}

func TestWriterPassesAFinishedLineAtOnce(t *testing.T) {
	var out strings.Builder
	o := DefaultOptions()
	line := fake("token=‹h32›\n")
	_, _ = io.WriteString(NewWriter(&out, &o, placeholderFor), line+"unfinished")
	if out.String() != hide(line) {
		t.Errorf("got %q", out.String())
	}
}

func TestWriterReportsAFailedWrite(t *testing.T) {
	r, out := io.Pipe()
	_ = r.Close()
	o := DefaultOptions()
	w := NewWriter(out, &o, placeholderFor)
	if _, err := io.WriteString(w, "line\n"); !errors.Is(err, io.ErrClosedPipe) || w.Close() == nil {
		t.Errorf("got %v", err)
	}
}

func FuzzFind(f *testing.F) {
	for _, p := range pieces() {
		f.Add(p, uint8(3))
	}
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		o, at := DefaultOptions(), 0
		placeholders := Placeholders(text)
		for _, m := range Find(text, &o) {
			overlaps := slices.ContainsFunc(placeholders, func(p Match) bool { return p.Start < m.End && m.Start < p.End })
			if m.Start < at || m.End <= m.Start || overlaps || strings.Contains(text[m.Start:m.End], "\n") {
				t.Fatalf("bad match %v", m)
			}
			at = m.End
		}
		once := hide(text)
		if stream(text, int(size)+1) != once {
			t.Fatal("chunking matters")
		}
		if json.Valid([]byte(text)) && !json.Valid([]byte(once)) {
			t.Fatalf("no longer JSON: %s", once)
		}
		Fragment(text)
	})
}
