// Package hookfile finds and changes our part of a client's files, in terms that name no client. It writes nothing.
//
// A client's setup package says with [Triggers] which hooks the tools need, and returns them as [File]s. Their [Format]
// is usually a [Grouped], a [Flat] or [Whole].
package hookfile

import (
	"bytes"
	"encoding/json"

	"downshift/pkg/tools"
)

// File is a file of a client's, and what of it should be ours.
type File struct {
	Path   string
	Format Format
	Part   []byte // nil for nothing
}

// Format tells our part of a file from the rest. A nil text is a file that does not exist, a nil part is no part.
type Format interface {
	// Name identifies the format in ds-setup's journal, so it never changes.
	Name() string
	// Part returns our part of a text, in a form that Merge takes.
	Part(path string, text []byte) ([]byte, error)
	// Merge returns the text with exactly the given part of ours, and all else as it was.
	Merge(path string, text, part []byte) ([]byte, error)
}

// Inspector is a Format that can say more about a file.
type Inspector interface {
	// Programs returns the tools that the text registers.
	Programs(text []byte) tools.Programs
	// Warnings returns what the user should know about the text.
	Warnings(path string, text []byte) []string
}

// Portable is a Format in which our part has details of the machine and the release that wrote it.
type Portable interface {
	// Portable returns the text without those details, so that it can be compared with one from elsewhere.
	Portable(text []byte) []byte
}

// Whole is the format of a file that is all ours.
type Whole struct{}

// Name implements [Format].
func (Whole) Name() string { return "whole" }

// Part implements [Format].
func (Whole) Part(_ string, text []byte) ([]byte, error) { return text, nil }

// Merge implements [Format].
func (Whole) Merge(_ string, _, part []byte) ([]byte, error) { return part, nil }

// Entry is one command hook, or one allow rule, in a settings file.
type Entry struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"`
}

// Encode returns entries as the part that a [Grouped] or a [Flat] merges, or nil for none.
func Encode(entries []Entry) []byte {
	if len(entries) == 0 {
		return nil
	}
	part, _ := json.Marshal(entries) // cannot fail on strings and numbers
	return part
}

// Decode returns the entries of a part that [Encode] has made, and nil for any other part.
func Decode(part []byte) (entries []Entry) {
	if json.Unmarshal(part, &entries) != nil {
		return nil
	}
	return entries
}

// Edit is [Format.Merge] for a JSON file whose part is made by [Encode]. The function changes the open document so that
// it has the wanted entries. A text that needs no change is returned as it is.
func Edit(path string, text, part []byte, change func(doc *Document, wanted []Entry) error) ([]byte, error) {
	var wanted []Entry
	if part != nil {
		if err := json.Unmarshal(part, &wanted); err != nil {
			return nil, err
		}
	}
	doc, err := Open(path, text)
	if err != nil {
		return nil, err
	}
	untouched := doc.Bytes()
	if err := change(doc, wanted); err != nil {
		return nil, err
	}
	if changed := doc.Bytes(); !bytes.Equal(changed, untouched) {
		return changed, nil
	}
	return text, nil
}
