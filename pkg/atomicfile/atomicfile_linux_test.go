package atomicfile

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// listFor returns an access list that lets one more user read, and not the file's group.
func listFor(user uint32) []byte {
	type entry struct {
		Tag, Permissions uint16
		ID               uint32
	}
	const nobody = 1<<32 - 1
	entries := []entry{{1, 6, nobody}, {2, 4, user}, {4, 0, nobody}, {16, 4, nobody}, {32, 0, nobody}}
	list, _ := binary.Append([]byte{2, 0, 0, 0}, binary.LittleEndian, entries)
	return list
}

func TestTheAccessListAndAttributesStayAsTheyAre(t *testing.T) {
	dir := t.TempDir()
	with, without := filepath.Join(dir, "with"), filepath.Join(dir, "without")
	check(t, os.WriteFile(with, nil, 0o600))
	check(t, os.WriteFile(without, nil, 0o640))
	attributes := map[string][]byte{accessList: listFor(33), "user.note": []byte("kept")}
	for name, value := range attributes {
		if err := syscall.Setxattr(with, name, value, 0); err != nil {
			t.Skipf("this file system cannot hold %s: %v", name, err)
		}
	}
	check(t, syscall.Setxattr(dir, "system.posix_acl_default", listFor(34), 0))
	check(t, Write(with, []byte("text"), 0))
	check(t, Write(without, []byte("text"), 0))
	for name, want := range attributes {
		if got, err := attribute(with, name); !bytes.Equal(got, want) {
			t.Errorf("%s is %q, %v", name, got, err)
		}
	}
	if got, err := attribute(without, accessList); err == nil {
		t.Errorf("a file has gained its folder's access list: %q", got)
	}
}

// TestWriter is the process that other tests start, to have it killed or to give it mounts of its own.
func TestWriter(t *testing.T) {
	path := os.Getenv("FILE_TO_WRITE")
	if path == "" {
		t.Skip("other tests run this one")
	}
	check(t, Write(path, []byte(os.Getenv("TEXT_TO_WRITE")), 0))
}

// shell runs a script in which "write FILE TEXT" calls Write, after the words in $before.
func shell(t *testing.T, dir, script string, wrapper ...string) string {
	t.Helper()
	const write = `write() { FILE_TO_WRITE=$1 TEXT_TO_WRITE=$2 $before "$0" -test.run='^TestWriter$' >/dev/null; }; `
	self, err := os.Executable()
	check(t, err)
	wrapper = append(wrapper, "sh", "-c", write+script, self)
	cmd := exec.Command(wrapper[0], wrapper[1:]...)
	cmd.Dir = dir
	out, _ := cmd.Output()
	return string(out)
}

func TestBothEndsOfABindMountSeeTheText(t *testing.T) {
	if err := exec.Command("unshare", "-rm", "true").Run(); err != nil {
		t.Skipf("cannot have mounts of its own: %v", err)
	}
	const mount = `printf old >'the source'; : >mounted; mount --bind 'the source' mounted; `
	for name, c := range map[string]struct{ script, want string }{
		"the mount":  {mount + `write mounted new; cat 'the source' mounted`, "newnew"},
		"the source": {mount + `write 'the source' new; cat 'the source' mounted`, "newnew"},
		"the source of a container's mount": {`printf old >source; : >mounted; mkfifo ready written
			unshare -m sh -c 'mount --bind source mounted; : >ready; cat written mounted' &
			cat ready; write source new; : >written; wait`, "new"},
		"a mount in a read-only folder": {`printf old >source; mkdir app; : >app/mounted; mount --bind -o ro app app
			mount --bind source app/mounted; TMPDIR=$PWD write app/mounted new; cat source; ls -d .ds-*`, "new"},
		"a full disk": {`mkdir disk; mount -t tmpfs -o size=8k none disk; printf old >disk/source; : >mounted
			mount --bind disk/source mounted; write mounted "$(seq 5000)" || cat mounted`, "old"},
	} {
		if got := shell(t, t.TempDir(), c.script, "unshare", "-rm"); got != c.want {
			t.Errorf("%s: got %.100q", name, got)
		}
	}
}

func TestAKilledWriterLeavesNothingForGit(t *testing.T) {
	if err := exec.Command("strace", "-o", os.DevNull, "true").Run(); err != nil {
		t.Skipf("needs strace: %v", err)
	}
	for _, c := range []struct{ killAt, prepare, want string }{
		{"fsync", "", "the old text"},
		{"/rename -e inject=linkat:error=EPERM", "", "the old text"}, // as on a system without unnamed files
		{"/rename", "", "the old text"},
		{"unlinkat", "", "secret"},
		{"pwrite64", "ln .env link.env;", "the old text"},
		{"ftruncate", "ln .env link.env;", "secret\n\n\n\n\n\n"},
	} {
		dir := t.TempDir()
		status := shell(t, dir, `git init -q; echo '*.env' >.git/info/exclude; printf 'the old text' >.env; `+c.prepare+
			`before='strace -f -o /dev/null -e inject=`+strings.Replace(c.killAt+" ", " ", ":signal=KILL ", 1)+`'; write .env secret; echo $?`)
		if status != "137\n" {
			t.Errorf("%s: the writer was not killed, but ended with %s", c.killAt, status)
		}
		path := filepath.Join(dir, ".env")
		wantText(t, path, c.want)
		if got := shell(t, dir, `git status --short; git add -A && git add -f . && git ls-files | grep -v 'env$'; echo end`); got != "end\n" {
			t.Errorf("%s: git has %q", c.killAt, got)
		}
		Tidy(path)
		want := ""
		if c.killAt == "ftruncate" {
			want = "the old text"
		}
		if got := shell(t, dir, "cat .ds-*/.git/old || ls -d .ds-*"); got != want {
			t.Errorf("%s: after Tidy there is %q", c.killAt, got)
		}
	}
}
