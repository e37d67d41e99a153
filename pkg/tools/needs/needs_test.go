package needs

import (
	"slices"
	"testing"

	"downshift/pkg/tools"
)

func TestEveryRowIsComplete(t *testing.T) {
	for _, tool := range tools.All() {
		n := Of(tool)
		if n.Works == nil {
			t.Errorf("%s has no row", tool)
		}
		if tool.InChain() != (n.Results >= CommandResults) {
			t.Errorf("%s needs both a ChainPlace and Results, or neither", tool)
		}
		if hasHook := tool.InChain() || len(n.Events) > 0; hasHook == (tool == tools.Cache) {
			t.Errorf("%s must have a hook, unless it works through a mod alone", tool)
		}
		if slices.ContainsFunc(n.Events, func(e Event) bool { return e >= CommandResults }) {
			t.Errorf("%s has a hook of its own for results, which would race with the chain", tool)
		}
	}
}
