package rawjson

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestEditsKeepOtherValuesByteForByte(t *testing.T) {
	const text = ` { "big": 12345678901234567890123, "f":1.50E+3 , "s":"\ud800\\", "n": {"a": [ 1, "]}" ]}, "m\u006fdel": null } `
	v, err := Parse([]byte("\ufeff" + text))
	if err != nil {
		t.Fatal(err)
	}
	got := v.Object().With("model", String("haiku")).With("effort", String("low")).Without("f").Value()
	const want = `{"big":12345678901234567890123,"s":"\ud800\\","n":{"a": [ 1, "]}" ]},"m\u006fdel":"haiku","effort":"low"}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheLastOfTwoKeysCounts(t *testing.T) {
	o := Value(`{"a":1,"A":3,"a":2}`).Object()
	if got := o.Get("a").Int(); got != 2 {
		t.Errorf("Get = %d", got)
	}
	if got := string(o.With("a", Value("4")).Value()); got != `{"a":4,"A":3,"a":4}` {
		t.Errorf("With = %s", got)
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	_, err := Parse([]byte(strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)))
	if err == nil || !strings.Contains(err.Error(), "10,000 levels") {
		t.Errorf("got %v", err)
	}
}

// FuzzParse compares the splitting of objects and arrays, and the coding of strings, with encoding/json.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		`{}`, `[]`, `{"a":"\\\"","b":[1,{"c":"}"}],"d":-1e9}`, ` [true , null,"\u00e9\n" ] `,
		"\"\x01", `"\\"`, `"\ud83d\ude00\ud83d\u0041\udc00\/\b\f\r\t"`,
		`{"":1,"\u0061":2,"\\":3}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got := String(string(data)); !json.Valid(got) || utf8.Valid(data) && got.Text() != string(data) {
			t.Fatalf("String(%q) = %s", data, got)
		}
		v, err := Parse(data)
		if err != nil || !utf8.Valid(data) {
			return
		}
		var members map[string]json.RawMessage
		var elements []json.RawMessage
		_ = json.Unmarshal(v, &members) // each stays empty for a value of another type
		_ = json.Unmarshal(v, &elements)
		var text string
		if json.Unmarshal(v, &text) == nil && v.Text() != text {
			t.Fatalf("%s reads as %q, want %q", v, v.Text(), text)
		}
		for key, want := range members {
			if got := v.Object().Get(key); !bytes.Equal(got, want) {
				t.Fatalf("%q = %s, want %s", key, got, want)
			}
		}
		if !slices.EqualFunc(slices.Collect(v.Elements()), elements, func(a Value, b json.RawMessage) bool { return bytes.Equal(a, b) }) {
			t.Fatalf("elements of %s differ", v)
		}
	})
}
