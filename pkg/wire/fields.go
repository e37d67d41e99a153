package wire

import (
	"fmt"
	"slices"
	"strings"

	"downshift/pkg/rawjson"
)

// Fields reads a payload's values and remembers the first that has the wrong type. A missing value is no error.
type Fields struct{ Err error }

// Text returns the string under a key.
func (f *Fields) Text(o rawjson.Object, key string) string {
	v := o.Get(key)
	f.check(v.Absent() || v.IsString(), key, "a string")
	return v.Text()
}

// Object returns the object under a key.
func (f *Fields) Object(o rawjson.Object, key string) rawjson.Object {
	v := o.Get(key)
	f.check(v.Absent() || v.IsObject(), key, "an object")
	return v.Object()
}

func (f *Fields) check(ok bool, key, want string) {
	if !ok && f.Err == nil {
		f.Err = fmt.Errorf("the event's %q is not %s", key, want)
	}
}

// Truthy reports whether a client takes a variable's value for "on".
func Truthy(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.TrimSpace(value)))
}
