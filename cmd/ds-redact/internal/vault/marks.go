package vault

import (
	"os"
	"path/filepath"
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

// MarkGuided records that an agent has been told what placeholders are, and reports whether this is the first time.
// Of several parallel hooks, only one gets true.
func (v *Vault) MarkGuided(agent string) (first bool) {
	return v.create() == nil && os.Mkdir(v.guidedMark(agent), 0o700) == nil
}

// ResetGuidance undoes [Vault.MarkGuided], for an agent that has lost what it was told.
func (v *Vault) ResetGuidance(agent string) { _ = os.Remove(v.guidedMark(agent)) }

func (v *Vault) guidedMark(agent string) string {
	return filepath.Join(v.dir, "told-"+v.key.Digest("agent " + agent)[:16])
}
