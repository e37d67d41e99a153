package redact

import (
	"crypto/rand"
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// seen returns what the model gets of a result.
func (f *fixture) seen(c call, r hook.Result) string {
	f.t.Helper()
	c.texts = texts(r.Text).texts
	reply := Hook(f.event(hook.Event{Kind: hook.AfterTool, Result: func() *hook.Result { return &r }}, c))
	f.must(reply.Fault)
	if reply.Texts == nil {
		return r.Text
	}
	return reply.Texts[0]
}

func TestTheSourceOfAResultGivesItsSecretAway(t *testing.T) {
	value := "a1" + strings.ToLower(rand.Text()[:14])
	for _, c := range []struct {
		name, settings string
		call           call
		file           string
		hidden         bool
	}{
		{"a command that prints a secret", "", command("gh auth token"), "", true},
		{"a file that holds one", "", call{}, "/run/secrets/mail", true},
		{"another command", "", command("git rev-parse HEAD"), "", false},
		{"secrets are off", `"secrets": false`, command("gh auth token"), "", false},
		{"the value is allowed", `"allow": ["` + value + `"]`, command("gh auth token"), "", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t, c.settings)
			first := f.seen(c.call, hook.Result{Text: value, File: c.file})
			later := f.seen(command("tail log"), hook.Result{Text: "sent " + value})
			if hasPlaceholder(first) != c.hidden || later != "sent "+first {
				t.Errorf("got %q, and later %q", first, later)
			}
		})
	}
}

func TestAValueThatUTF16HasGarbledIsNotRestored(t *testing.T) {
	for _, character := range []string{"é", "Ж", "中", "完"} {
		for _, order := range []binary.AppendByteOrder{binary.LittleEndian, binary.BigEndian} {
			f := newFixture(t, "")
			var encoded []byte
			for _, unit := range utf16.Encode([]rune("DB_PASSWORD=Otter" + character + "Lake77\r\n")) {
				encoded = order.AppendUint16(encoded, unit)
			}
			got := f.seen(command("cat .env"), hook.Result{Text: strings.ToValidUTF8(string(encoded), "\ufffd")})
			found := secrets.Placeholders(got)
			if len(found) != 1 || strings.Contains(got, "7\x007") {
				t.Errorf("%s, %v: got %q", character, order, got)
				continue
			}
			f.send(commandHook, command("echo "+got[found[0].Start:found[0].End]), refusal("…not UTF-8…"))
		}
	}
}
