package syntax

import (
	"errors"
	"strings"
	"testing"
)

func TestParseObjectKeepsTheText(t *testing.T) {
	nested := `{"a":` + strings.Repeat("[", DepthLimit-1) + strings.Repeat("]", DepthLimit-1) + `}`
	brackets := strings.Repeat("[", DepthLimit)
	quoted := `{"\"` + brackets + `": 1 /* ` + brackets + ` */} // ` + brackets + "\n"
	for text, want := range map[string]string{
		`{"a": [1,], /* b */}`: `{"a": [1,], /* b */}`,
		"":                     "{}\n",
		"/* only */ ":          "/* only */ {}\n",
		"// only":              "// only\n{}\n",
		"{} // last":           "{} // last\n",
		nested:                 nested,
		quoted:                 quoted,
	} {
		value, err := ParseObject("f.json", []byte(text))
		if err != nil || string(value.Pack()) != want {
			t.Errorf("%.40q: got %v, %v", text, value, err)
		}
	}
}

func TestParseObjectNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\" 1}":   "f.json:2: not valid JSON at column 7: invalid character '1'",
		"{\n\"a\": 1":     "f.json:2: not valid JSON",
		"{}\n\n{}":        "f.json:3: not valid JSON",
		"{} /* unclosed":  "f.json:1: not valid JSON",
		`{"a": "unclosed`: "f.json:1: not valid JSON",
		"\n[]":            "f.json:2: the file must hold one object",
		"{\"a\":\n" + strings.Repeat("[", DepthLimit): "f.json:2: nested deeper than the limit of 200",
	} {
		_, err := ParseObject("f.json", []byte(text))
		if _, placed := errors.AsType[*Error](err); !placed || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestErrorAtTakesAnOffsetPastTheEnd(t *testing.T) {
	cause := errors.New("wrong")
	if err := ErrorAt("f.json", []byte("a\nb"), 99, cause); err.Line != 2 || !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
}

func TestLowerLiterals(t *testing.T) {
	for text, want := range map[string]string{
		`{"A": True, "B\"C": [FALSE, Null]}`: `{"A": true, "B\"C": [false, null]}`,
		`["A\\", True]`:                      `["A\\", true]`,
		"/* A \" */ True // B\nTrue /*/ C":   "/* A \" */ true // B\ntrue /*/ C",
	} {
		got := []byte(text)
		LowerLiterals(got)
		if string(got) != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
