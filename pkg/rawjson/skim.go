package rawjson

import (
	"bytes"
	"encoding/json"
	"sync"
)

// skimRoom keeps Skim from making garbage for each line.
var skimRoom = sync.Pool{New: func() any { return new([32]Member) }}

// Skim passes the members of an object to read, without checking all of the text first as [Parse] does. That is
// several times as fast, for files of many gigabytes. It is false for a text that is cut short, and for one in which
// read meets a fault. A fault in a part that nobody reads may pass. read must not keep the object.
func Skim(data []byte, read func(Object)) (ok bool) {
	defer func() {
		// The functions of this package trust their input, and run past its end when it is not valid.
		if fault := recover(); fault != nil && json.Valid(data) {
			panic(fault)
		}
	}()
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !Value(data).IsObject() {
		return false
	}
	room := skimRoom.Get().(*[32]Member)
	defer skimRoom.Put(room)
	members, rest := Object(room[:0]), data[1:]
	for string(bytes.TrimSpace(rest)) != "}" {
		var m Member
		m.Key, rest = next(rest)
		if !m.Key.IsString() || !bytes.HasPrefix(bytes.TrimSpace(rest), []byte(":")) {
			return false
		}
		m.Value, rest = next(rest)
		members = append(members, m)
	}
	read(members)
	return true
}
