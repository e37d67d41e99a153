// Package vault keeps the values behind one agent session's placeholders. Call [Open].
//
// A vault is a private directory with one append-only file. Parallel hooks need no lock. Each appends its values in
// one write and then reads what is new in the file. All see the values in the same order, and so all give out the
// same placeholders.
package vault

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"downshift/pkg/secrets"
	"downshift/pkg/smallfile"
)

const (
	// Past addressLimit bytes, new addresses are hidden but not kept, so that a big log does not slow every later call.
	addressLimit = 2 << 20
	// sizeLimit is the most bytes that the file may hold.
	sizeLimit = 16 << 20
	// UnkeptDigits is the number of digits in the placeholder of a value that is not kept. A collision with such a value
	// could not be noticed, so there are enough digits to rule one out.
	UnkeptDigits = 20
)

// Value is a hidden text.
type Value struct {
	Kind secrets.Kind
	Text string
}

// Plain returns the text without the colour codes that a program such as grep may have put inside it.
func (v Value) Plain() string {
	parts := strings.Split(v.Text, "\x1b[")
	for i := 1; i < len(parts); i++ {
		// The rest of the code is some numbers and one letter.
		rest := strings.TrimLeft(parts[i], "0123456789;:")
		parts[i] = rest[min(1, len(rest)):]
	}
	return strings.Join(parts, "")
}

// Vault is one session's values.
type Vault struct {
	key   Key
	dir   string
	owner int
	read  int64 // how much of the file has been read

	names        Names
	placeholders map[Value]string
	values       map[string]Value // by placeholder
	secrets      []string
}

// Open reads a session's vault. Nothing is created until a value is added. The vault is deleted soon after the
// owner, a process id, has ended. If the values cannot be read, Open returns the vault together with the error.
func Open(session string, owner int) (*Vault, error) {
	key, err := LoadKey()
	if err != nil {
		return nil, err
	}
	root, err := findRoot()
	if err != nil {
		return nil, err
	}
	v := &Vault{
		key:          key,
		dir:          filepath.Join(root, key.Digest("session " + session)[:32]),
		owner:        owner,
		placeholders: map[Value]string{},
		values:       map[string]Value{},
	}
	return v, v.readNew()
}

func (v *Vault) file() string { return filepath.Join(v.dir, "values") }

// readNew reads the values that have been appended to the file since the last call.
func (v *Vault) readNew() error {
	f, err := os.Open(v.file())
	if smallfile.Missing(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	data, err := io.ReadAll(io.NewSectionReader(f, v.read, 4*sizeLimit))
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") {
			break // another hook is still writing it
		}
		v.read += int64(len(line))
		if value, digest, ok := parseLine(line); ok {
			v.remember(value, digest)
		}
	}
	return err
}

// parseLine reads "KIND DIGEST QUOTED-VALUE". It rejects a line that was cut short, as by a full disk.
func parseLine(line string) (value Value, digest string, ok bool) {
	fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
	if len(fields) != 3 || len(fields[1]) != 64 {
		return Value{}, "", false
	}
	kind, err := strconv.Atoi(fields[0])
	if err != nil || kind < 0 || kind > int(secrets.IP) {
		return Value{}, "", false
	}
	text, err := strconv.Unquote(fields[2])
	return Value{secrets.Kind(kind), text}, fields[1], err == nil
}

func (v *Vault) remember(value Value, digest string) {
	digits := v.names.Digits(digest)
	if _, known := v.placeholders[value]; !known {
		placeholder := secrets.Placeholder(value.Kind, digits)
		v.placeholders[value] = placeholder
		v.values[placeholder] = value
		if value.Kind == secrets.Secret {
			v.secrets = append(v.secrets, value.Plain())
		}
	}
}

// Add stores the values that are new.
func (v *Vault) Add(values []Value) error {
	lines := []byte("\n") // ends the file's last line, in case that was cut short
	queued := map[Value]bool{}
	for _, value := range values {
		hasRoom := value.Kind == secrets.Secret || v.read+int64(len(lines)) < addressLimit
		if hasRoom && v.placeholders[value] == "" && !queued[value] {
			lines = fmt.Appendf(lines, "%d %s %q\n", int(value.Kind), v.key.Digest(value.Text), value.Text)
			queued[value] = true
		}
	}
	if len(queued) == 0 {
		return nil
	}
	if v.read+int64(len(lines)) > sizeLimit {
		return fmt.Errorf("this session's vault would pass its limit of %d MiB; look at less of that output at a time", sizeLimit>>20)
	}
	if err := v.create(); err != nil {
		return err
	}
	f, err := os.OpenFile(v.file(), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(lines)
	return errors.Join(err, f.Close(), v.readNew())
}

// Placeholder returns what stands for a value that has been given to Add.
func (v *Vault) Placeholder(value Value) string {
	if placeholder := v.placeholders[value]; placeholder != "" {
		return placeholder
	}
	return secrets.Placeholder(value.Kind, v.key.Digest(value.Text)[:UnkeptDigits])
}

// Resolve returns the value behind a placeholder.
func (v *Vault) Resolve(placeholder string) (Value, bool) {
	value, ok := v.values[placeholder]
	return value, ok
}

// Secrets returns the values of kind Secret, oldest first.
func (v *Vault) Secrets() []string { return v.secrets }

// File returns the path of a file that holds just a placeholder's value, for a shell to read.
func (v *Vault) File(placeholder string) (string, error) {
	path := filepath.Join(v.dir, strings.Trim(placeholder, "[]"))
	return path, createOnce(path, []byte(v.values[placeholder].Plain()))
}

// Delete removes the vault.
func (v *Vault) Delete() error { return os.RemoveAll(v.dir) }
