package rawjson

import "bytes"

// MapStrings calls change with each string in the value that is not a key, at any depth, and with the last key in
// front of it. It returns the value with each string replaced by what change returned, unless that was nil.
func (v Value) MapStrings(change func(key string, s Value) (replacement Value)) Value {
	var out Value
	var key string
	copied := 0 // how much of v is in out
	for end := 0; bytes.IndexByte(v[end:], '"') >= 0; {
		start := end + bytes.IndexByte(v[end:], '"')
		end = stringEnd(v, start)
		if bytes.HasPrefix(bytes.TrimLeft(v[end:], " \t\r\n"), []byte(":")) {
			key = v[start:end].Text()
		} else if replacement := change(key, v[start:end]); replacement != nil {
			out = append(out, v[copied:start]...)
			out = append(out, replacement...)
			copied = end
		}
	}
	if out == nil {
		return v
	}
	return append(out, v[copied:]...)
}
