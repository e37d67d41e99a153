package export

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf16"
)

// SizeLimit is the size of the largest file that Read takes.
const SizeLimit = 16 << 20

// Read returns the exports in r, which may hold several in a row, in UTF-8 or UTF-16.
// It ignores unknown keys, and refuses a newer version and numbers that do not add up.
func Read(r io.Reader) ([]*Export, error) {
	data, err := io.ReadAll(io.LimitReader(r, SizeLimit+1))
	if err != nil {
		return nil, err
	}
	if len(data) > SizeLimit {
		return nil, notAnExport(fmt.Errorf("it is larger than %d MiB", SizeLimit>>20))
	}
	data = bytes.TrimSpace(bytes.ReplaceAll(toUTF8(data), []byte("\ufeff"), nil))
	if len(data) == 0 {
		return nil, notAnExport(errors.New("it is empty"))
	}
	var exports []*Export
	decoder := json.NewDecoder(bytes.NewReader(data))
	for decoder.InputOffset() < int64(len(data)) {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return nil, notAnExport(err)
		}
		e, err := decode(text)
		if err != nil {
			return nil, err
		}
		exports = append(exports, e)
	}
	return exports, nil
}

func decode(text []byte) (*Export, error) {
	// The version is read first, because a later version may give any key another type.
	var mark struct {
		Schema  string `json:"schema"`
		Version int    `json:"version"`
	}
	if err := json.Unmarshal(text, &mark); err != nil || mark.Schema != Schema || mark.Version < 1 {
		return nil, notAnExport(errors.New("it lacks the schema or the version"))
	}
	if mark.Version > Version {
		return nil, fmt.Errorf("an export of version %d, and this ds-stats reads up to version %d; update ds-stats", mark.Version, Version)
	}
	var e Export
	err := json.Unmarshal(text, &e)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s has the wrong type", printable(wrong.Field))
	}
	if err == nil {
		err = e.check()
	}
	if err != nil {
		return nil, notAnExport(err)
	}
	return &e, nil
}

func notAnExport(why error) error {
	return fmt.Errorf("not an export: %w; make one with 'ds-stats --export'", why)
}

// toUTF8 undoes the UTF-16 in which Windows PowerShell writes redirected output.
func toUTF8(data []byte) []byte {
	var order binary.ByteOrder
	switch string(data[:min(2, len(data))]) {
	case "\xff\xfe", "{\x00":
		order = binary.LittleEndian
	case "\xfe\xff", "\x00{":
		order = binary.BigEndian
	default:
		return data
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return []byte(string(utf16.Decode(units)))
}
