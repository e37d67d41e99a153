// Package configfile finds the state directory, reads config.json and policy.json as they apply to a project, and
// decodes settings from them.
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
	"strings"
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
//
// The text may have comments, trailing commas, a byte order mark and CRLF, and may be UTF-16.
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

// In returns config.json with the user's choices for the project of dir laid over it. An empty dir is in no project.
func (f *File) In(dir string) File {
	merged := *f
	_ = f.Decode(Setting{Key: "projects", Take: func(projects Node) error {
		for _, folder := range slices.Backward(ProjectFolders(dir)) {
			_ = projects.Members(func(path string, choices Node) error {
				if filepath.Clean(path) == folder {
					merged.root = overlay(merged.root, choices.Value)
				}
				return nil
			})
		}
		return nil
	}})
	return merged
}

// overlay merges two objects key by key. Any other value replaces the one under it.
func overlay(under, over hujson.Value) hujson.Value {
	base, baseIsObject := under.Value.(*hujson.Object)
	top, topIsObject := over.Value.(*hujson.Object)
	if !baseIsObject || !topIsObject {
		return over
	}
	members := slices.Clone(base.Members)
	for _, m := range top.Members {
		same := func(b hujson.ObjectMember) bool { return FoldKey(b.Name.String()) == FoldKey(m.Name.String()) }
		if i := slices.IndexFunc(members, same); i >= 0 {
			m.Value = overlay(members[i].Value, m.Value)
			members = slices.Delete(members, i, i+1)
		}
		members = append(members, m)
	}
	return hujson.Value{Value: &hujson.Object{Members: members}}
}

// ProjectFolders returns the real path of dir and each folder above it, as far as the root of its git repository.
// A linked worktree ends with the repository that it belongs to.
func ProjectFolders(dir string) (folders []string) {
	absolute, _ := filepath.Abs(dir)
	folder, err := filepath.EvalSymlinks(absolute)
	for dir != "" && err == nil && !slices.Contains(folders, folder) {
		folders = append(folders, folder)
		git := filepath.Join(folder, ".git")
		if info, err := os.Stat(git); err == nil && info.IsDir() {
			break
		}
		// Anyone can write a .git file, so it counts only if the repository points back at it.
		if entry := linkIn(git); entry != "" && linkIn(filepath.Join(entry, "gitdir")) == git {
			return append(folders, strings.TrimSuffix(filepath.Dir(filepath.Dir(entry)), string(filepath.Separator)+".git"))
		}
		folder = filepath.Dir(folder)
	}
	return folders
}

// linkIn returns the path in one of the two files by which git ties a worktree to its repository, or "".
func linkIn(file string) string {
	text, _ := smallfile.Read(file, 4096)
	path := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if path != "" && !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(file), path)
	}
	return filepath.FromSlash(path)
}
