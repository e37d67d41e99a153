package export

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// A Part is one of the exports that Merge added up.
type Part struct {
	// Name is its file's name. It is printable, and no other part has it.
	Name string
	// SameAs names an earlier part that is identical, if there is one.
	SameAs string
	Export *Export
}

// Merge adds up the exports in some files. The name "-" stands for stdin.
func Merge(names []string, stdin io.Reader) (*Export, error) {
	m := newMerger()
	for _, name := range names {
		var err error
		if name == "-" {
			name = "stdin"
			err = m.add(name, stdin)
		} else {
			err = m.addFile(name)
		}
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		if err != nil {
			return nil, fmt.Errorf("cannot merge %q: %w", name, err)
		}
	}
	return m.sum, nil
}

type merger struct {
	sum      *Export
	seen     []fs.FileInfo
	names    map[string]int               // how many parts have asked for each name
	contents map[[sha256.Size]byte]string // the name of the first part with each content
}

func newMerger() *merger {
	return &merger{sum: New(), names: map[string]int{}, contents: map[[sha256.Size]byte]string{}}
}

func (m *merger) addFile(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		if slices.ContainsFunc(m.seen, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			return errors.New("it is named twice, and would count twice")
		}
		m.seen = append(m.seen, info)
	}
	return m.add(name, f)
}

func (m *merger) add(name string, r io.Reader) error {
	exports, err := Read(r)
	if err != nil {
		return err
	}
	for _, e := range exports {
		if err := m.sum.Add(e); err != nil {
			return notAnExport(err)
		}
		if err := m.addPart(name, e); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) addPart(file string, e *Export) error {
	// The export is encoded again, so that a copy is also found in another encoding or layout.
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	content := sha256.Sum256(text)
	part := Part{Name: m.newName(file), SameAs: m.contents[content], Export: e}
	if part.SameAs != "" {
		m.sum.Identical++
	} else if e.Lines.Records > 0 { // Two empty logs give the same export, and nothing counts twice.
		m.contents[content] = part.Name
	}
	m.sum.Parts = append(m.sum.Parts, part)
	return nil
}

// newName names a part after its file, and adds a number if that name is taken.
func (m *merger) newName(file string) string {
	if letters := []rune(file); len(letters) > maxNameLength { // Paths differ at their ends.
		file = "..." + string(letters[len(letters)-maxNameLength+len("..."):])
	}
	name := printable(file)
	for m.names[name] > 0 {
		m.names[name]++
		name = fmt.Sprintf("%s (%d)", name, m.names[name])
	}
	m.names[name] = 1
	return name
}
