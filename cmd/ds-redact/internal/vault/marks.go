package vault

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"downshift/pkg/atomicfile"
)

// Besides its values, a vault holds small marks by which one call of the hook tells something to a later one.

// RememberFile keeps the digest of the text that a file had when a call was made, for [Vault.FileChanged].
func (v *Vault) RememberFile(call, text string) {
	_ = os.WriteFile(v.fileMark(call), []byte(v.key.Digest(text)), 0o600) // without the mark, the call only goes unchecked
}

// FileChanged reports whether a text differs from the one that was remembered for a call, as when the user has edited
// the file while the call waited for their permission. It then forgets the call.
func (v *Vault) FileChanged(call, text string) bool {
	remembered, err := os.ReadFile(v.fileMark(call))
	_ = os.Remove(v.fileMark(call))
	return err == nil && string(remembered) != v.key.Digest(text)
}

func (v *Vault) fileMark(call string) string {
	return filepath.Join(v.dir, "call-"+v.key.Digest("call " + call)[:16])
}

// writeMark starts the name of a mark that holds the path of a file.
const writeMark = "write-"

// MarkWrite records that values are about to be written to a file. If the hook is killed meanwhile, what it leaves
// beside that file is deleted with the vault.
func (v *Vault) MarkWrite(path string) {
	if path, err := filepath.Abs(path); err == nil {
		_ = os.WriteFile(filepath.Join(v.dir, writeMark+v.key.Digest("write " + path)[:16]), []byte(path), 0o600)
	}
}

func tidyAfterWrites(dir string) {
	marks, _ := os.ReadDir(dir)
	for _, mark := range marks {
		if !strings.HasPrefix(mark.Name(), writeMark) {
			continue
		}
		if path, _ := os.ReadFile(filepath.Join(dir, mark.Name())); len(path) > 0 {
			atomicfile.Tidy(string(path))
		}
	}
}

// MarkGuided records that an agent has been told what placeholders are, and reports whether this is the first time.
// Of several parallel hooks, only one gets true.
func (v *Vault) MarkGuided(agent string) (first bool) {
	return v.create() == nil && os.Mkdir(v.guidedMark(agent), 0o700) == nil
}

// MarkWarned records that the user has been given a warning in this session, and reports whether this is the first time.
func (v *Vault) MarkWarned(warning string) (first bool) { return v.MarkGuided("warning " + warning) }

// IsDuplicate reports whether a hook with another command line has taken up the same event. A client may start both the
// user's hook and a project's. Of several parallel hooks, only one gets false, and it does so whenever the event repeats.
func (v *Vault) IsDuplicate(event, line string) bool {
	if v.create() != nil {
		return false
	}
	mark := filepath.Join(v.dir, "seen-"+v.key.Digest("event " + event)[:16])
	own := mark + "-" + v.key.Digest("line " + line)[:16]
	if err := os.Mkdir(mark, 0o700); !errors.Is(err, fs.ErrExist) {
		_ = os.Mkdir(own, 0o700)
		return false
	}
	_, err := os.Stat(own)
	return err != nil
}

// ResetGuidance undoes [Vault.MarkGuided], for an agent that has lost what it was told.
func (v *Vault) ResetGuidance(agent string) { _ = os.Remove(v.guidedMark(agent)) }

func (v *Vault) guidedMark(agent string) string {
	return filepath.Join(v.dir, "told-"+v.key.Digest("agent " + agent)[:16])
}
