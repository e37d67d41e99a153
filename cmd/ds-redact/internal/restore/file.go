package restore

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"downshift/pkg/atomicfile"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
	"downshift/pkg/smallfile"
)

const fileLimit = 64 << 20

// Current returns a file's text, or "" if there is none.
func Current(path string) (string, error) {
	text, _, err := read(path)
	return text, err
}

func read(path string) (text string, encode func(string) []byte, err error) {
	data, err := smallfile.Read(path, fileLimit)
	if smallfile.Missing(err) {
		err = nil
	}
	text, encode = decode(data)
	return text, encode, err
}

// CheckEncoding fails for the [Current] text of a file whose encoding a change could not keep.
func CheckEncoding(text string) error {
	if strings.Count(text, "\x00")*4 > len(text) {
		return errors.New("the file is binary, or UTF-16 that is damaged or has no byte order mark. Convert it to UTF-8 with iconv first")
	}
	return nil
}

// File makes a change whose texts have been restored. The file is replaced in one step, so it never holds a
// placeholder in place of a value, even if the hook is killed.
func File(c hook.FileChange) error {
	if info, err := os.Stat(c.Path); err == nil && info.Mode().Perm()&0o222 == 0 {
		return errors.New("the file is read-only")
	}
	current, encode, err := read(c.Path)
	if err != nil {
		return err
	}
	text, err := c.Apply(current)
	if err != nil {
		return err
	}
	return atomicfile.Write(c.Path, encode(text), 0)
}

// Anchor returns a piece of a file that has no hidden value in it, to stand in for an edit's old text. It takes the
// piece from that old text if it can, and otherwise from anywhere in the file. hidden is the file as the model reads it.
func Anchor(c hook.FileChange, hidden string) (anchor string, err error) {
	for _, source := range []string{c.Old, hidden} {
		for _, piece := range plainPieces(source) {
			if len(piece) > len(anchor) && piece != c.New && strings.Contains(hidden, piece) {
				anchor = piece
			}
		}
		if anchor != "" {
			return anchor, nil
		}
	}
	return "", fmt.Errorf("%s holds nothing but hidden values", c.Path)
}

// plainPieces splits a text at its placeholders and line breaks.
func plainPieces(text string) (pieces []string) {
	isLineBreak := func(r rune) bool { return r == '\r' || r == '\n' }
	done := 0
	for _, m := range secrets.Placeholders(text) {
		pieces = append(pieces, strings.FieldsFunc(text[done:m.Start], isLineBreak)...)
		done = m.End
	}
	return append(pieces, strings.FieldsFunc(text[done:], isLineBreak)...)
}
