package wire

import (
	"fmt"
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

// A client is a made-up one, which has sent every payload that has its name as a key.
type client string

func (c client) Name() string                         { return string(c) }
func (c client) Sent(p rawjson.Object) bool           { return p.Get(c.Name()) != nil }
func (client) Capabilities() hook.Capabilities        { return hook.Capabilities{} }
func (c client) Encode(hook.Event, hook.Reply) []byte { return []byte(c) }

func (client) Decode(rawjson.Object) (hook.Event, error) {
	return hook.Event{Kind: hook.BeforeTool}, nil
}

func object(text string) rawjson.Object { return rawjson.Value(text).Object() }

func TestSelect(t *testing.T) {
	first, second := client("first"), client("second")
	for _, c := range []struct {
		name    string
		payload rawjson.Object
		want    hook.Wire
		err     string
	}{
		{"", nil, first, "<nil>"},
		{"", object(`{"first":1}`), first, "<nil>"},
		{"", object(`{"first":1,"second":1}`), second, "<nil>"},
		{"", object(`{}`), foreign{}, "<nil>"},
		{"SECOND", object(`{"first":1}`), second, "<nil>"},
		{"third", object(`{"second":1}`), second, `unknown client "third"; use one of: first, second`},
	} {
		pick, err := Clients{first, second}.Select(c.name)
		if got := pick(c.payload); got != c.want || fmt.Sprint(err) != c.err {
			t.Errorf("%q, %s: got %v and %v", c.name, c.payload.Value(), got, err)
		}
	}
}

func TestAnUnknownClientGetsNoOpinion(t *testing.T) {
	for payload, want := range map[string]string{`{"toolName":"bash"}`: "{}", `{"toolCall":{}}`: ""} {
		event, err := foreign{}.Decode(object(payload))
		if err != nil || event.Kind != hook.Other || event.Payload == nil {
			t.Errorf("%s: got %+v and %v", payload, event, err)
		}
		if got := (foreign{}).Encode(event, hook.Reply{Note: "a"}); string(got) != want {
			t.Errorf("%s: got %q, want %q", payload, got, want)
		}
	}
}

func TestFieldsRemembersTheFirstWrongType(t *testing.T) {
	o := object(`{"text":"a","object":{"b":1},"null":null,"number":1}`)
	var f Fields
	got := f.Text(o, "text") + f.Text(o, "missing") + f.Text(o, "null") + string(f.Object(o, "object").Value())
	if got != `a{"b":1}` || f.Err != nil {
		t.Errorf("got %s and %v", got, f.Err)
	}
	f.Object(o, "text")
	f.Text(o, "number")
	if want := `the event's "text" is not an object`; fmt.Sprint(f.Err) != want {
		t.Errorf("got %v, want %s", f.Err, want)
	}
}

func TestTruthy(t *testing.T) {
	for value, want := range map[string]bool{"1": true, "TRUE": true, "yes": true, "On": true, "": false, "0": false, "2": false} {
		if Truthy(value) != want || Truthy(" "+value+" ") != want {
			t.Errorf("%q: got %v", value, !want)
		}
	}
}
