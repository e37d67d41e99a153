package export

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

// Merge adds up the exports in some files. The name "-" stands for stdin.
func Merge(names []string, stdin io.Reader) (*Export, error) {
	m := merger{sum: New()}
	for _, name := range names {
		var err error
		if name == "-" {
			name = "stdin"
			err = m.add(stdin)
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
	sum  *Export
	seen []fs.FileInfo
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
	return m.add(f)
}

func (m *merger) add(r io.Reader) error {
	e, err := Read(r)
	if err != nil {
		return err
	}
	return m.sum.Add(e)
}
