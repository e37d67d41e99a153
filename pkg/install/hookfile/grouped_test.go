package hookfile

import (
	"strings"
	"testing"
)

func TestRemovingAGroupedHook(t *testing.T) {
	file := func(groups ...string) string { return `{"hooks":{"Before":[` + strings.Join(groups, ",") + `]}}` }
	const ours, others = `{"hooks":[` + guardHook + `]}`, `{"hooks":[` + othersHook + `]}`
	const wrapped = `{"hooks":[{"command":"exec ds-guard hook || true"}]}`
	for name, c := range map[string]struct {
		format       Grouped
		before, want string
	}{
		"the only hook":           {Grouped{}, file(ours), `{}`},
		"before another's":        {Grouped{}, file(ours, others), file(others)},
		"where places count":      {Grouped{KeepPlaces: true}, file(ours, others, ours), file(`{"hooks":[]}`, others)},
		"in our own shell syntax": {Grouped{Head: "exec ", Tail: " || true"}, file(wrapped), `{}`},
		"in the user's":           {Grouped{}, file(wrapped), file(wrapped)},
	} {
		if got, err := c.format.Merge("f", []byte(c.before), nil); string(got) != c.want || err != nil {
			t.Errorf("%s: %v\ngot  %s\nwant %s", name, err, got, c.want)
		}
	}
}
