package logfile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"downshift/pkg/rawjson"
)

// Kind is a type of record, and its name in the log.
type Kind struct {
	Name   string
	Record Record // only its type is used
}

// Kinds lists the types of record that a program may write.
type Kinds []Kind

// Encode returns a record's line, newline included. It returns nil for a type that is not one of the kinds.
func (kinds Kinds) Encode(r Record) []byte {
	i := slices.IndexFunc(kinds, func(k Kind) bool { return reflect.TypeOf(k.Record) == reflect.TypeOf(r) })
	fields, err := json.Marshal(r)
	if i < 0 || err != nil {
		return nil
	}
	// The version comes first, because that is how a reader finds a record behind a torn one.
	start := rawjson.Value(fmt.Sprintf(`{"v":%d,"kind":%q}`, Version, kinds[i].Name))
	line := append(start.Object(), rawjson.Value(fields).Object()...).Value()
	// encoding/json escapes more than JSON needs, such as "<". The log has its strings in the plain form.
	line = line.MapStrings(func(_ string, s rawjson.Value) rawjson.Value { return rawjson.String(s.Text()) })
	return append(line, '\n')
}
