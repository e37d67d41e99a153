package rawjson

import (
	"bytes"
	"encoding/json"
	"testing"
)

const skimmed = `{"type":"assistant", "n" : 1,"message":{"content":[{"text":"a \"b\" \\"}],"usage":{"input_tokens":7}}}`

// readAll goes through every value of an object.
func readAll(o Object) {
	for _, m := range o {
		m.Value.Text()
		readAll(m.Value.Object())
		for element := range m.Value.Elements() {
			readAll(element.Object())
		}
	}
}

func TestSkimRejectsALineThatIsCutShort(t *testing.T) {
	for end := range len(skimmed) {
		if Skim([]byte(skimmed[:end]), readAll) {
			t.Errorf("took %s", skimmed[:end])
		}
		// After a full disk, the next line follows at once.
		if joined := []byte(skimmed[:end] + skimmed); Skim(joined, readAll) && !json.Valid(joined) {
			t.Errorf("took %s", joined)
		}
	}
}

func TestSkimHidesNoFaultOfItsCaller(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("the panic was swallowed")
		}
	}()
	Skim([]byte(skimmed), func(Object) { panic("a bug") })
}

func FuzzSkim(f *testing.F) {
	f.Add([]byte(skimmed))
	f.Add([]byte(`{"a":"\"}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got Value
		ok := Skim(bytes.TrimSpace(data), func(o Object) { got = o.Value(); readAll(o) })
		if value, _ := Parse(data); value.IsObject() && value[0] == data[0] && (!ok || !bytes.Equal(got, value.Object().Value())) {
			t.Errorf("%s is read as %s", data, got)
		}
	})
}
