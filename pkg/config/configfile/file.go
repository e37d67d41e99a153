// Package configfile finds the state directory, reads config.json and policy.json, and decodes settings from them.
//
// It knows no tool's settings. Those of ds-route are in package routing, and the others in package config.
package configfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf16"

	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc/syntax"
	"downshift/pkg/smallfile"
)

// SizeLimit is the size of the largest config.json or policy.json.
const SizeLimit = 256 << 10

// StateDir returns the directory of the settings, the log and the backups.
func StateDir() (string, error) {
	if dir := os.Getenv("DOWNSHIFT_STATE_DIR"); dir != "" {
		return dir, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("no home directory; set HOME or DOWNSHIFT_STATE_DIR")
	}
	return filepath.Join(home, ".downshift"), nil
}

// MakeStateDir creates the directory that StateDir named, private to the user. It does not create a missing home.
func MakeStateDir(dir string) error {
	if os.Getenv("DOWNSHIFT_STATE_DIR") == "" {
		if _, err := os.Stat(filepath.Dir(dir)); err != nil {
			return err
		}
	}
	return os.MkdirAll(dir, 0o700)
}

// File is a parsed settings file. The zero File stands for one that does not exist.
type File struct {
	Path string
	text []byte
	root hujson.Value
}

// Text returns the file's text as UTF-8, also when it could not be parsed.
func (f *File) Text() []byte { return f.text }

// Load reads config.json from the state directory. Without that file every setting has its default.
func Load() (File, error) {
	dir, err := StateDir()
	if err != nil {
		return File{}, nil //nolint:nilerr // with no home there are no settings
	}
	return read(filepath.Join(dir, "config.json"))
}

// FindPolicy reads the nearest .downshift/policy.json in or above dir.
func FindPolicy(dir string) (File, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return File{}, err
	}
	for {
		f, err := read(filepath.Join(dir, ".downshift", "policy.json"))
		if f.Path != "" || dir == filepath.Dir(dir) {
			return f, err
		}
		dir = filepath.Dir(dir)
	}
}

// DecodePolicies reads the policy that is nearest to each directory.
func DecodePolicies(dirs []string, settings func() []Setting) error {
	for _, dir := range slices.Compact(dirs) {
		p, err := FindPolicy(dir)
		if err == nil && p.Path != "" {
			err = p.Decode(settings()...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read parses a file. The File has a Path whenever the file exists, also with an error.
func read(path string) (File, error) {
	text, err := smallfile.Read(path, SizeLimit)
	if smallfile.Missing(err) {
		return File{}, nil
	}
	if err != nil {
		return File{Path: path, text: toUTF8(text)}, err
	}
	return Parse(path, text)
}

// Parse reads the text of a settings file. It may change the text.
func Parse(path string, text []byte) (File, error) {
	f := File{Path: path, text: toUTF8(text)}
	syntax.LowerLiterals(f.text)
	root, err := syntax.ParseObject(path, f.text)
	if err == nil {
		f.root = root
	}
	return f, err
}

// toUTF8 drops a byte order mark, and converts the UTF-16 that Windows PowerShell writes.
func toUTF8(text []byte) []byte {
	var order binary.ByteOrder
	switch {
	case bytes.HasPrefix(text, []byte{0xff, 0xfe}):
		order = binary.LittleEndian
	case bytes.HasPrefix(text, []byte{0xfe, 0xff}):
		order = binary.BigEndian
	default:
		return bytes.TrimPrefix(text, []byte("\ufeff"))
	}
	units := make([]uint16, 0, len(text)/2)
	for i := 2; i+1 < len(text); i += 2 {
		units = append(units, order.Uint16(text[i:]))
	}
	return []byte(string(utf16.Decode(units)))
}
