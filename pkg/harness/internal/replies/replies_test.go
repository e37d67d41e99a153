package replies

import (
	"testing"

	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

func object(text string) rawjson.Object { return rawjson.Value(text).Object() }

func TestMerge(t *testing.T) {
	specific := func(text string) string { return string(wire.WithSpecific(nil, "After", object(text)).Value()) }
	for _, c := range []struct{ earlier, later, want string }{
		{`{"a":1,"b":1}`, `{"b":2,"c":2}`, `{"a":1,"b":2,"c":2}`},
		{`{"note":"a"}`, `{"note":"b"}`, `{"note":"a\nb"}`},
		{`{"note":"a"}`, `{"note":""}`, `{"note":"a"}`},
		{`{}`, `{"note":"b"}`, `{"note":"b"}`},
		{`{"other":{"a":1}}`, `{"other":{"b":2}}`, `{"other":{"b":2}}`},
		{
			specific(`{"note":"a","kept":1,"output":1}`), specific(`{"note":"b","output":2}`),
			`{"hookSpecificOutput":{"hookEventName":"After","note":"a\nb","kept":1,"output":2}}`,
		},
	} {
		if got := Merge(object(c.earlier), object(c.later), rawjson.String, "note").Value(); string(got) != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}
