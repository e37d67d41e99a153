package settings

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// liftComments copies the comments inside a member's value to the lines above its key, where they outlast that value.
func liftComments(m *hujson.ObjectMember) {
	above := m.Name.BeforeExtra
	indent := above[len(bytes.TrimRight(above, " \t")):]
	for _, gap := range gapsIn(m.Value) {
		if gap.IsStandard() {
			continue
		}
		newline := "\n"
		if bytes.Contains(slices.Concat(above, gap), []byte("\r\n")) {
			newline = "\r\n"
		}
		m.Name.BeforeExtra = slices.Concat(m.Name.BeforeExtra, bytes.TrimSpace(gap), []byte(newline), indent)
	}
}

// gapsIn returns the space and comments inside a list or an object, in the order of the text.
func gapsIn(v hujson.Value) (gaps []hujson.Extra) {
	var items []hujson.Value
	var closing hujson.Extra
	switch container := v.Value.(type) {
	case *hujson.Array:
		items, closing = container.Elements, container.AfterExtra
	case *hujson.Object:
		for _, m := range container.Members {
			items = append(items, m.Name, m.Value)
		}
		closing = container.AfterExtra
	}
	for _, item := range items {
		gaps = append(gaps, item.BeforeExtra)
		gaps = append(gaps, gapsIn(item)...)
		gaps = append(gaps, item.AfterExtra)
	}
	return append(gaps, closing)
}
