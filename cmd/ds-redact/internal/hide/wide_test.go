package hide

import (
	"encoding/binary"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

func inUTF16(text string, order binary.AppendByteOrder) string {
	var encoded []byte
	for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
		encoded = order.AppendUint16(encoded, unit)
	}
	return string(encoded)
}

func TestFilterKeepsUTF16AndItsPlaceholders(t *testing.T) {
	filter := func(text string) string {
		var out strings.Builder
		var key vault.Key
		if err := Filter(&out, iotest.OneByteReader(strings.NewReader(text)), new(secrets.DefaultOptions()), key); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	text := "# café 完了\r\nAPI_TOKEN=" + token(1, 32) + "\r\nPORT=80\r\nDB_PASSWORD=" + token(2, 12)
	hidden := filter(text)
	if len(secrets.Placeholders(hidden)) != 2 {
		t.Fatalf("got %q", hidden)
	}
	for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
		want := inUTF16(hidden, order)
		if got := filter(inUTF16(text, order)); got != want || filter(got) != want {
			t.Errorf("%v:\n got %q\nwant %q", order, got, want)
		}
	}
}

func TestAResultInUTF16GetsTheSamePlaceholders(t *testing.T) {
	isolate(t)
	_, hide := hider(t, "wide")
	value := strings.ToLower(token(3, 20))
	asResult := func(text string) hook.Text {
		return hook.Text{Value: strings.ToValidUTF8(inUTF16(text, binary.LittleEndian), "\ufffd")}
	}
	named := hide(asResult("DB_PASSWORD=" + value + "\r\n"))
	bare := hide(asResult("got " + value + "\r\n"))
	placeholder := hide(hook.Text{Value: value})
	if placeholder == value || !strings.Contains(named, placeholder) || !strings.Contains(bare, placeholder) {
		t.Errorf("want %s in %q and in %q", placeholder, named, bare)
	}
}
