// Package vault keeps the values behind one agent session's placeholders. Call [Open].
//
// A vault is a private directory with one append-only file. Parallel hooks need no lock. Each appends its values in
// one write and then reads what is new in the file. All see the values in the same order, and so all give out the
// same placeholders. An index beside the file spares a hook the reading of all but the newest lines.
//
// A placeholder's digits come from an HMAC of the value, whose key is redact.key in the state directory. If two values
// of one session collide, the later one gets more digits.
//
// A full vault has about 140,000 secrets. Of one result it keeps about 25,000 addresses, or about 100 once it is half
// full. An address that was not kept can be restored after a shorter result has shown it. Containers may share the
// folder of vaults.
package vault

import (
	"cmp"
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
	// sizeLimit is the most bytes that the file may hold.
	sizeLimit = 16 << 20
	// addressLimit is the most bytes that the addresses of one text may take. The rest are hidden but not kept.
	addressLimit = 2 << 20
	// fewAddresses takes the place of addressLimit in a file that is half full, so that big logs leave room for secrets.
	fewAddresses = 8 << 10
	// unindexedLimit is the most bytes of the file that a hook leaves for later hooks to read line by line.
	unindexedLimit = 4 << 10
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
	read  int64 // how much of the file has been read, or is covered by index

	index    index
	recent   []line          // the lines after those that index covers
	saved    int64           // how much of the file the newest index covers
	recalled map[uint32]bool // the hashes whose lines have been fetched from index

	// These know only the recent and the recalled values.
	names        Names
	placeholders map[Value]string
	values       map[string]Value // by placeholder
}

// A line is a value in the vault's file.
type line struct {
	value  Value
	digest string
	offset int64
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
		recalled:     map[uint32]bool{},
		placeholders: map[Value]string{},
		values:       map[string]Value{},
	}
	v.index = v.openIndex()
	v.read = int64(len(v.index.lines))
	v.saved = v.read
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
	for text := range strings.Lines(string(data)) {
		if !strings.HasSuffix(text, "\n") {
			break // another hook is still writing it
		}
		if value, digest, ok := parseLine(text); ok {
			v.recall(digest)
			v.remember(value, digest)
			v.recent = append(v.recent, line{value, digest, v.read})
		}
		v.read += int64(len(text))
	}
	if v.read-v.saved > unindexedLimit {
		v.saved = v.read
		_ = v.saveIndex() // without it, later hooks are only slower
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
	}
}

// Add stores the values that are new.
func (v *Vault) Add(values []Value) error {
	lines := []byte("\n") // ends the file's last line, in case that was cut short
	queued := map[Value]bool{}
	addressRoom := v.addressRoom()
	for _, value := range values {
		hasRoom := value.Kind == secrets.Secret || len(lines) < addressRoom
		if !hasRoom || queued[value] || v.placeholders[value] != "" {
			continue
		}
		digest := v.key.Digest(value.Text)
		v.recall(digest)
		if v.placeholders[value] == "" {
			lines = fmt.Appendf(lines, "%d %s %q\n", int(value.Kind), digest, value.Text)
			queued[value] = true
		}
	}
	if len(queued) == 0 {
		return nil
	}
	if v.read+int64(len(lines)) > sizeLimit {
		return fmt.Errorf("this session's vault would pass its limit of %d MiB; "+
			"look at less of that output at a time, or start a new session", sizeLimit>>20)
	}
	if err := v.appendTo(v.file(), lines); err != nil {
		return err
	}
	return v.readNew()
}

// appendTo adds lines to one of the vault's files, in one write.
func (v *Vault) appendTo(path string, lines []byte) error {
	if err := v.create(); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(lines)
	return errors.Join(err, f.Close())
}

// addressRoom returns how many bytes of new addresses one call of Add may store.
func (v *Vault) addressRoom() int {
	switch {
	case v.read < sizeLimit/2:
		return addressLimit
	case v.read < sizeLimit-addressLimit:
		return fewAddresses
	default:
		return 0
	}
}

// Placeholder returns what stands for a value that has been given to Add.
func (v *Vault) Placeholder(value Value) string {
	if placeholder := v.placeholders[value]; placeholder != "" {
		return placeholder
	}
	digest := v.key.Digest(value.Text)
	v.recall(digest)
	return cmp.Or(v.placeholders[value], secrets.Placeholder(value.Kind, digest[:UnkeptDigits]))
}

// Resolve returns the value behind a placeholder.
func (v *Vault) Resolve(placeholder string) (Value, bool) {
	digits := digitsOf(placeholder)
	v.recall(digits)
	if value, ok := v.values[placeholder]; ok || len(digits) != UnkeptDigits {
		return value, ok
	}
	// A value that was not kept at first may have been kept since, under a shorter placeholder.
	for size := shortest; size < UnkeptDigits; size += 2 {
		value, ok := v.values[strings.Replace(placeholder, digits, digits[:size], 1)]
		if ok && strings.HasPrefix(v.key.Digest(value.Text), digits) {
			return value, true
		}
	}
	return Value{}, false
}

func digitsOf(placeholder string) string {
	return strings.TrimSuffix(placeholder[strings.LastIndexByte(placeholder, '-')+1:], "]")
}

// WhyUnknown tells an agent why Resolve does not know a placeholder, and what to do about it.
func (v *Vault) WhyUnknown(placeholder string) string {
	const notKept = " stands for an address that was not kept, because "
	digits := digitsOf(placeholder)
	isSecret := placeholder == secrets.Placeholder(secrets.Secret, digits)
	switch {
	case isSecret || len(digits) != UnkeptDigits:
		return placeholder + " is not known in this session, as happens after a resume. " +
			"Read the file or run the command that it came from again, and then retry."
	case v.addressRoom() == 0:
		return placeholder + notKept + "this session's vault is full. " +
			"Have a command copy it from its file, or ask the user to start a new session."
	default:
		return placeholder + notKept + "it came among too many others. Print only the few lines around it, and then retry."
	}
}

// Delete removes the vault.
func (v *Vault) Delete() error { return remove(v.dir) }
