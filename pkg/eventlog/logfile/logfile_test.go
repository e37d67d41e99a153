package logfile

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func TestEncode(t *testing.T) {
	got := RouteKinds.Encode(&Decision{
		Header: Header{Time: "2026-12-25T10:00:00Z", Harness: "claude-code"},
		Agent:  "custom", Confidence: 91, Rules: []string{"R3", "R5"}, Verdict: Hold, Control: true, From: "a\"\n",
	})
	const want = `{"v":1,"kind":"decision","time":"2026-12-25T10:00:00Z","harness":"claude-code","agent":"custom",` +
		`"confidence":91,"rules":["R3","R5"],"verdict":"hold","control":true,"from":"a\"\n"}` + "\n"
	if string(got) != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestAppendRefusesATypeThatIsNoKind(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("DOWNSHIFT_STATE_DIR", dir)
	err := RouteKinds.Append(&struct{ Header }{})
	if files, _ := os.ReadDir(dir); err == nil || len(files) > 0 {
		t.Errorf("got %v and the files %v", err, files)
	}
}

func TestAppendIsPrivateAndCreatesNoHome(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("DOWNSHIFT_STATE_DIR", "")
	if RouteKinds.Append(&Fault{}) == nil {
		t.Fatal("logged into a home that does not exist")
	}
	if err := os.Mkdir(home, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := RouteKinds.Append(&Fault{}); err != nil {
		t.Fatal(err)
	}
	logs, _ := filepath.Glob(filepath.Join(home, ".downshift", "events-????-??.jsonl"))
	if len(logs) != 1 {
		t.Fatalf("logs: %v", logs)
	}
	for path, want := range map[string]os.FileMode{logs[0]: 0o600, filepath.Dir(logs[0]): 0o700} {
		if info, _ := os.Stat(path); info.Mode().Perm() != want && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

// Records are joined by these hashes, also across releases.
func TestHashIsStable(t *testing.T) {
	if got := Hash("session", "call"); got != "1d7fda90cf30ad0c" {
		t.Errorf("got %s", got)
	}
	if Hash("ab", "c") == Hash("a", "bc") || Hash("session", "") != "" {
		t.Error("ids run together, or a missing one has a hash")
	}
}

func TestModelName(t *testing.T) {
	for _, name := range []string{"claude-opus-5-6[1m]", "anthropic/claude-haiku-5-5", "us.anthropic.claude-sonnet-5-6-v1:0", ""} {
		if got := ModelName(name); got != name {
			t.Errorf("%q became %q", name, got)
		}
	}
	for _, name := range []string{"arn:aws:bedrock:us-east-1:000000000000:profile/x", "/models/a.gguf", "./a.gguf", "a/b/c", "two words"} {
		if got := ModelName(name); got != OtherModel {
			t.Errorf("%q was kept", name)
		}
	}
}
