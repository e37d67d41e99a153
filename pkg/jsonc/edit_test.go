package jsonc

import (
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

func open(t testing.TB, text string) *Document {
	t.Helper()
	d, err := Open("f.json", []byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return d
}

func TestFind(t *testing.T) {
	d := open(t, `{"a": "first", "A": "upper", "\u0061": "last", "n": 1}`)
	for key, want := range map[string]struct {
		text  string
		index int
	}{"a": {"last", 2}, "A": {"upper", 1}, "n": {"", 3}, "missing": {"", -1}} {
		if value, index := Find(&d.Root, key); Text(value) != want.text || index != want.index {
			t.Errorf("%s: got %v at %d", key, value, index)
		}
	}
	number, _ := Find(&d.Root, "n")
	for _, notAnObject := range []*hujson.Value{nil, number} {
		if value, index := Find(notAnObject, "a"); value != nil || index != -1 {
			t.Errorf("found %v in %v", value, notAnObject)
		}
	}
}

func TestHasComments(t *testing.T) {
	for text, want := range map[string]bool{"{ }": false, "// a\n{}": false, "{/* a */}": true, "{// a\n}": true} {
		if got := HasComments(&open(t, text).Root); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestAppendFollowsTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"no file":        {"", "{\n  \"k\": [\n    1\n  ]\n}\n"},
		"tabs":           {"{\n\t\"a\": 0\n}", "{\n\t\"a\": 0,\n\t\"k\": [\n\t\t1\n\t]\n}"},
		"bom and crlf":   {"\ufeff{\r\n \"a\": 0\r\n}", "\ufeff{\r\n \"a\": 0,\r\n \"k\": [\r\n  1\r\n ]\r\n}"},
		"one line":       {`{"a":0}`, `{"a":0,"k":[1]}`},
		"spaced line":    {`{"a": 0, "b": 0}`, `{"a": 0, "b": 0, "k":[1]}`},
		"trailing comma": {`{"a":0,}`, `{"a":0,"k":[1],}`},
		"last comment":   {"{\n \"a\": 0 // of a\n}", "{\n \"a\": 0, // of a\n \"k\": [\n  1\n ]\n}"},
		"only a comment": {"{ // why\n}", "{ // why\n  \"k\": [\n    1\n  ]\n}"},
	} {
		d := open(t, c.text)
		added := d.Append(&d.Root, 0, "k", []byte("[1]"))
		if got := string(d.Bytes()); got != c.want || Len(added) != 1 {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAppendIndentsByDepth(t *testing.T) {
	d := open(t, "{\n    \"list\": []\n}")
	list, _ := Find(&d.Root, "list")
	d.Append(list, 1, "", []byte(`"x"`))
	if got, want := string(d.Bytes()), "{\n    \"list\": [\n        \"x\"\n    ]\n}"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRemoveKeepsCommentsAndLayout(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"the only one":         {"{\n  \"x\": 0\n}", "{}"},
		"the first on a line":  {`{"x": 0, "b": 0}`, `{"b": 0}`},
		"the middle one":       {`{"a": 0, "x": 0, "b": 0}`, `{"a": 0, "b": 0}`},
		"the last one":         {"{\n \"a\": 0,\n \"x\": 0\n}", "{\n \"a\": 0\n}"},
		"a trailing comma":     {`{"a": 0, "x": 0,}`, `{"a": 0,}`},
		"comments around it":   {"{\n // before\n \"x\": 0, // after\n \"b\": 0\n}", "{\n // before // after\n \"b\": 0\n}"},
		"a line comment":       {"{\"a\": 0, // of a\n \"x\": 0}", "{\"a\": 0 // of a\n }"},
		"one before its comma": {`{"a": 0, "x": 0 /* of x */, "b": 0}`, `{"a": 0, /* of x */ "b": 0}`},
		"a comment at a comma": {`{"a": 0 /* of a */, "x": 0}`, `{"a": 0 /* of a */}`},
	} {
		d := open(t, c.text)
		_, index := Find(&d.Root, "x")
		Remove(&d.Root, index)
		if got := string(d.Bytes()); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOpenNamesTheFile(t *testing.T) {
	if _, err := Open("f.json", []byte("\ufeff\n[]")); err == nil || !strings.HasPrefix(err.Error(), "f.json:2:") {
		t.Errorf("got %v", err)
	}
}

func TestOpenNamesUTF16(t *testing.T) {
	if _, err := Open("a.json", []byte("\xff\xfe{\x00}\x00")); err == nil || !strings.Contains(err.Error(), "UTF-16") {
		t.Errorf("got %v", err)
	}
}
