// Package replies joins the replies of the hooks in a chain.
package replies

import (
	"slices"

	"downshift/pkg/rawjson"
	"downshift/pkg/wire"
)

// Merge returns one reply that does what two do. The texts under the message keys are joined, and under any other key
// the later reply wins. encode writes a joined text as the client needs it.
func Merge(earlier, later rawjson.Object, encode func(string) rawjson.Value, messageKeys ...string) rawjson.Object {
	for _, m := range later {
		key, value := m.Key.Text(), m.Value
		old := earlier.Get(key)
		if old != nil && key == wire.SpecificKey {
			value = Merge(old.Object(), value.Object(), encode, messageKeys...).Value()
		} else if old != nil && slices.Contains(messageKeys, key) {
			value = encode(wire.JoinLines(old.Text(), value.Text()))
		}
		earlier = earlier.With(key, value)
	}
	return earlier
}
