package failsafe

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func outlineOf(text string, pieceSize int) string {
	var o outline
	for piece := range slices.Chunk([]byte(text), pieceSize) {
		o.add(piece)
	}
	return string(o.closed())
}

func TestAnOutlineIsValidWhereverTheEventIsCut(t *testing.T) {
	const event = `{"a":"x\\","b\"":["\"\\\"",-1.5,{"c":null,"d":[]},"\u00e9]}"],"e":{"f":true},"g":""}`
	for _, pieceSize := range []int{1, 2, 3, len(event)} {
		for end := 1; end < len(event); end++ {
			if got := outlineOf(event[:end], pieceSize); !json.Valid([]byte(got)) {
				t.Errorf("%s in pieces of %d became %s", event[:end], pieceSize, got)
			}
		}
		if got := outlineOf(event, pieceSize); got != event {
			t.Errorf("in pieces of %d the whole event became %s", pieceSize, got)
		}
	}
}

func TestAnOutlineDropsBulkAndKeepsTheFieldsAfterIt(t *testing.T) {
	image := `"` + strings.Repeat("QUJD", textLimit) + `"`
	nested := func(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }
	for name, c := range map[string]struct{ value, want string }{
		"a long text":  {`"` + strings.Repeat(`a \"b\\`, textLimit) + `"`, leftOut},
		"an image":     {image, image},
		"a long list":  {"[" + image + `,{"a":["]"]},2]`, "[" + image + "]"},
		"deep nesting": {nested(20_000), nested(depthLimit - 1)},
	} {
		if got := outlineOf(`{"a": `+c.value+`, "z": 1} rest`, 1000); got != `{"a":`+c.want+`,"z":1}` {
			t.Errorf("%s became %.80s", name, got)
		}
	}
}
