package hookfile

import (
	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc"
	"downshift/pkg/rawjson"
)

// Setting is a text under a top-level key of a client's JSON file. It is the user's and no part of ours, so it is
// written only when they ask for it. Its JSON form is that of ds-setup's journal.
type Setting struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// In reports whether a file's text has the key with this value.
func (s Setting) In(text []byte) bool {
	doc, err := Open("", text)
	return err == nil && jsonc.Text(doc.At(s.Key)) == s.Value
}

// Write returns a file's text with this value, and all else as it was.
func (s Setting) Write(path string, text []byte) ([]byte, error) {
	if s.In(text) {
		return text, nil
	}
	doc, err := Open(path, text)
	if err != nil {
		return nil, err
	}
	value := doc.At(s.Key)
	if value == nil {
		doc.Append(&doc.Root, 0, s.Key, rawjson.String(s.Value))
	} else {
		value.Value = hujson.Literal(rawjson.String(s.Value))
	}
	return doc.Bytes(), nil
}

// Revert returns a file's text with the key as an older text has it, or without the key if that has none. It changes
// nothing unless the text still has this value.
func (s Setting) Revert(path string, text, older []byte) ([]byte, error) {
	doc, err := Open(path, text)
	if err != nil || !s.In(text) {
		return text, err
	}
	olderDoc, err := Open(path, older)
	if err != nil {
		return nil, err
	}
	value, index := jsonc.Find(&doc.Root, s.Key)
	if earlier := olderDoc.At(s.Key); earlier != nil {
		value.Value = earlier.Value
	} else {
		jsonc.Remove(&doc.Root, index)
	}
	return doc.Bytes(), nil
}
