package vault

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"downshift/pkg/secrets"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func randomSecrets(count int) (values []Value) {
	for range count {
		values = append(values, Value{Text: rand.Text()})
	}
	return values
}

func wantKnown(t *testing.T, values ...Value) {
	t.Helper()
	for _, value := range values {
		placeholder := open(t, "s").Placeholder(value)
		v := open(t, "s")
		if got, _ := v.Resolve(placeholder); got != value || !slices.Contains(v.SecretsFor([]string{value.Text}), value.Text) {
			t.Errorf("%s is %v, or %v is not found", placeholder, got, value)
		}
	}
}

func TestCleanTextReadsLittleOfAFullVault(t *testing.T) {
	isolate(t)
	values := append([]Value{{Text: "short"}}, randomSecrets(10_000)...)
	for batch := range slices.Chunk(values, 2500) {
		check(t, open(t, "s").Add(batch))
	}
	v := open(t, "s")
	if found := v.SecretsFor([]string{"an ordinary line of text"}); len(found) > 5 || len(v.values) > 5 {
		t.Errorf("read %d values and %d secrets", len(v.values), len(found))
	}
	wantKnown(t, values[0], values[1], values[9000], values[10_000])
	before := v.read
	check(t, v.Add(values))
	if v.read != before {
		t.Error("known values were stored again")
	}
}

func TestTheIndexGivesThePlaceholdersOfTheFile(t *testing.T) {
	isolate(t)
	check(t, os.WriteFile(filepath.Join(os.Getenv("DOWNSHIFT_STATE_DIR"), "redact.key"), make([]byte, 32), 0o600))
	a, b := colliding(open(t, "s").key)
	for _, step := range [][]Value{append(randomSecrets(100), a), {b}, randomSecrets(100)} {
		check(t, open(t, "s").Add(step))
		if short, long := open(t, "s").Placeholder(a), open(t, "s").Placeholder(b); len(digitsOf(short)) != shortest || short == long {
			t.Errorf("got %s and %s", short, long)
		}
	}
	wantKnown(t, a, b)
}

func TestAFileWithoutAFittingIndexIsRead(t *testing.T) {
	isolate(t)
	v, values := open(t, "s"), randomSecrets(200)
	var file []byte // as a release without an index writes it
	for _, value := range values {
		file = fmt.Appendf(file, "0 %s %q\n", v.key.Digest(value.Text), value.Text)
	}
	check(t, v.create())
	check(t, os.WriteFile(v.file(), file, 0o600))
	wantKnown(t, values[0], values[199])
	for _, size := range []int64{1000, 17, 3, 0} {
		check(t, os.Truncate(v.indexFile(), size))
		wantKnown(t, values[0], values[199])
	}
	check(t, os.Truncate(v.file(), 500))
	check(t, open(t, "s").Add(values[199:]))
	wantKnown(t, values[0], values[199])
}

func TestAnAddressIsKeptAfterABigLog(t *testing.T) {
	isolate(t)
	var log []Value
	for i := range 30_000 {
		log = append(log, Value{Kind: secrets.IP, Text: fmt.Sprint("address ", i)})
	}
	v := open(t, "s")
	check(t, v.Add(log))
	last, email := log[len(log)-1], Value{Kind: secrets.Email, Text: "new"}
	unkept := v.Placeholder(last)
	if _, known := v.Resolve(unkept); known || !strings.Contains(v.WhyUnknown(unkept), "Print only the few lines") {
		t.Errorf("known: %v; %s", known, v.WhyUnknown(unkept))
	}
	v = open(t, "s")
	check(t, v.Add([]Value{email, last}))
	for placeholder, want := range map[string]Value{v.Placeholder(email): email, unkept: last} {
		if got, _ := open(t, "s").Resolve(placeholder); got != want {
			t.Errorf("%s is %v", placeholder, got)
		}
	}
}
