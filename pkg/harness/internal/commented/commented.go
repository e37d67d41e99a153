// Package commented reads the settings of a client that allows comments in JSON.
package commented

import (
	"downshift/pkg/jsonc/syntax"
	"downshift/pkg/jsonfile"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// Read returns the object in a file that may have comments, or nil.
func Read(path string) rawjson.Object {
	text, err := smallfile.Read(path, jsonfile.Limit)
	if err != nil {
		return nil
	}
	value, err := rawjson.Parse(text)
	if err != nil {
		if parsed, err := syntax.ParseObject(path, text); err == nil {
			parsed.Standardize()
			value, _ = rawjson.Parse(parsed.Pack())
		}
	}
	return value.Object()
}
