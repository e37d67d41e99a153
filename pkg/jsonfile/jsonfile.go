// Package jsonfile reads a client's JSON files, for which a missing or broken file just means that nothing is set.
package jsonfile

import (
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
)

// Limit is the size of the largest settings file of a client's that we read.
const Limit = 4 << 20

// Read returns the object in a file of strict JSON, or nil.
func Read(path string) rawjson.Object { return ReadUpTo(path, Limit) }

// ReadUpTo is [Read] for a file that has a size limit of its own.
func ReadUpTo(path string, limit int) rawjson.Object {
	data, err := smallfile.Read(path, limit)
	if err != nil {
		return nil
	}
	value, _ := rawjson.Parse(data)
	return value.Object()
}

// At returns the value under a path of keys, or nil.
func At(o rawjson.Object, keys ...string) rawjson.Value {
	value := o.Get(keys[0])
	for _, key := range keys[1:] {
		value = value.Object().Get(key)
	}
	return value
}

// Strings returns the texts in a list.
func Strings(list rawjson.Value) (texts []string) {
	for value := range list.Elements() {
		texts = append(texts, value.Text())
	}
	return texts
}
