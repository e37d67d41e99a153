package vault

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"

	"downshift/pkg/secrets"
)

func isolate(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	t.Setenv("XDG_RUNTIME_DIR", t.TempDir())
}

func open(t *testing.T, session string) *Vault {
	v, err := Open(session, 0)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

// colliding finds two values whose digests start alike.
func colliding(k Key) (a, b Value) {
	seen := map[string]string{}
	for i := 0; ; i++ {
		text := strconv.Itoa(i)
		prefix := k.Digest(text)[:shortest]
		if other, ok := seen[prefix]; ok {
			return Value{Text: other}, Value{Text: text}
		}
		seen[prefix] = text
	}
}

func TestTwoValuesNeverShareAPlaceholder(t *testing.T) {
	isolate(t)
	if err := os.WriteFile(filepath.Join(os.Getenv("DOWNSHIFT_STATE_DIR"), "redact.key"), make([]byte, 32), 0o600); err != nil {
		t.Fatal(err)
	}
	first, second := open(t, "s"), open(t, "s") // two hooks, neither of which has seen the other's value
	a, b := colliding(first.key)
	if err := cmp.Or(first.Add([]Value{a}), second.Add([]Value{b})); err != nil {
		t.Fatal(err)
	}
	short, long := first.Placeholder(a), second.Placeholder(b)
	gotA, _ := open(t, "s").Resolve(short)
	gotB, _ := open(t, "s").Resolve(long)
	if len(long) <= len(short) || gotA != a || gotB != b {
		t.Errorf("%s is %v and %s is %v", short, gotA, long, gotB)
	}
}

func TestParallelHooksAgree(t *testing.T) {
	isolate(t)
	var hooks sync.WaitGroup
	var given sync.Map
	for i := range 32 {
		hooks.Go(func() {
			v, err := Open("s", 0) // they also race to make the key
			values := []Value{{Text: "shared"}, {secrets.Email, fmt.Sprintf("own \"%d\"\n\xff", i)}}
			if err == nil {
				err = v.Add(values)
			}
			if err != nil {
				t.Error(err)
				return
			}
			for _, value := range values {
				given.Store(v.Placeholder(value), value)
			}
		})
	}
	hooks.Wait()
	v, n := open(t, "s"), 0
	for placeholder, want := range given.Range {
		if got, _ := v.Resolve(placeholder.(string)); got != want {
			t.Errorf("%s is %v, want %v", placeholder, got, want)
		}
		n++
	}
	if _, err := v.File(v.Placeholder(Value{Text: "shared"})); n != 33 || err != nil || len(open(t, "another").values) != 0 {
		t.Errorf("%d placeholders, %v, or another session sees them", n, err)
	}
	_ = filepath.Walk(filepath.Dir(v.dir), func(path string, info fs.FileInfo, _ error) error {
		if info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return nil
	})
}

func TestPlaceholdersDependOnTheInstallation(t *testing.T) {
	name := func() string {
		isolate(t)
		return open(t, "s").Placeholder(Value{secrets.IP, "address"})
	}
	if first := name(); first == name() {
		t.Error("two installations give", first)
	}
}

func TestAValueIsRestoredWithoutColourCodes(t *testing.T) {
	if got := (Value{Text: "ab\x1b[01;31m\x1b[Kcd\x1b[m\x1b[Kef"}).Plain(); got != "abcdef" {
		t.Errorf("got %q", got)
	}
}

func TestLimits(t *testing.T) {
	isolate(t)
	v, big := open(t, "s"), strings.Repeat("x", addressLimit)
	late := Value{secrets.IP, "late"}
	if err := v.Add([]Value{{secrets.Email, big}, late}); err != nil {
		t.Fatal(err)
	}
	_, kept := v.Resolve(v.Placeholder(late))
	if kept || v.Add([]Value{{Text: "a secret"}}) != nil || v.Add([]Value{{Text: strings.Repeat(big, 8)}}) == nil {
		t.Error("past the first limit only secrets are kept, and past the second none")
	}
}

func TestSweepDeletesOnlyTheVaultsOfTheDead(t *testing.T) {
	isolate(t)
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	owners := map[string]int{"dead": ended.Process.Pid, "alive": os.Getpid(), "unknown": 0}
	for session, pid := range owners {
		v := open(t, session)
		ownerFile := filepath.Join(v.dir, "owner")
		if err := cmp.Or(v.Add([]Value{{Text: "x"}}), os.WriteFile(ownerFile, []byte(strconv.Itoa(pid)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	open(t, "new").Sweep()
	for session := range owners {
		if gone := len(open(t, session).values) == 0; gone != (session == "dead") {
			t.Errorf("%s: gone = %v", session, gone)
		}
	}
}
