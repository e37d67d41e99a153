package eventlog

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"downshift/pkg/eventlog/logfile"
	"downshift/pkg/rawjson"
)

// numberLimit is above any count or size, and so low that a sum of them cannot overflow.
const numberLimit = 1 << 44

// The reasons for which a line gives no record.
var (
	ErrDamaged = errors.New("not a record")
	ErrUnknown = errors.New("a record of another kind or version")
)

// Decode reads one line. A line of another version or kind gives ErrUnknown. A line gives ErrDamaged when it is not JSON,
// has no valid time, has a value of the wrong type, or has a number that is not a whole one from 0 up to 2^44.
// Keys are case-sensitive, null is the same as no key, and the last of two equal keys counts.
func Decode(line []byte) (Record, error) {
	value, _ := rawjson.Parse(line) // text that is not JSON has no members, and so no version
	members := value.Object()
	version, name := members.Get("v").Int(), members.Get("kind").Text()
	if version < 1 || name == "" {
		return nil, ErrDamaged
	}
	i := slices.IndexFunc(kinds, func(k logfile.Kind) bool { return k.Name == name })
	if i < 0 || version != Version {
		return nil, ErrUnknown
	}
	pointer := reflect.New(reflect.TypeOf(kinds[i].Record).Elem())
	r := pointer.Interface().(Record)
	if !setFields(pointer.Elem(), members) || r.At().IsZero() {
		return nil, ErrDamaged
	}
	return r, nil
}

// setFields sets a struct's fields from the members that their json tags name, and reports whether all values fit.
// json.Unmarshal would read some lines differently: it takes "Before" for "before", and merges a key that comes twice.
func setFields(target reflect.Value, members rawjson.Object) bool {
	for i, key := range keysOf(target.Type()) {
		if key == "" { // the embedded Header, whose keys are on the same level
			if !setFields(target.Field(i), members) {
				return false
			}
		} else if value := members.Get(key); !value.Absent() && !set(target.Field(i), value) {
			return false
		}
	}
	return true
}

// set stores a value in a field, and reports whether the value has the field's type and is in range.
func set(field reflect.Value, value rawjson.Value) bool {
	switch field.Kind() {
	case reflect.String:
		field.SetString(value.Text())
		return value.IsString()
	case reflect.Bool:
		field.SetBool(value.True())
		return value.True() || string(value) == "false"
	case reflect.Int64:
		n := value.Int() // 0 for anything but an integer
		field.SetInt(n)
		return n > 0 && n < numberLimit || string(value) == "0"
	case reflect.Slice:
		return value.IsArray() && setList(field, value)
	}
	return false
}

// setList fills a list of strings or of structs. An item of another type stays empty, and does not spoil its record.
func setList(list reflect.Value, array rawjson.Value) bool {
	for value := range array.Elements() {
		list.Grow(1)
		list.SetLen(list.Len() + 1)
		item := list.Index(list.Len() - 1)
		if item.Kind() == reflect.String {
			item.SetString(value.Text())
		} else if !setFields(item, value.Object()) {
			return false
		}
	}
	return true
}

// knownKeys remembers the results of keysOf, because parsing the tags for each line would slow a report down.
var knownKeys sync.Map

// keysOf returns the key in the json tag of each of a struct's fields.
func keysOf(t reflect.Type) []string {
	if keys, ok := knownKeys.Load(t); ok {
		return keys.([]string)
	}
	var keys []string
	for field := range t.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	knownKeys.Store(t, keys)
	return keys
}
