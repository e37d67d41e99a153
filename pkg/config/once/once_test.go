package once

import (
	"testing"

	"downshift/pkg/hook"
)

func TestANoticeIsSaidOnceInEachSession(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	for i, step := range []struct{ session, notice, want string }{
		{"a", "line 1", "line 1"},
		{"a", "line 1", ""},
		{"a", "line 2", "line 2"},
		{"b", "line 1", "line 1"},
		{"", "line 1", "line 1"},
		{"", "line 1", "line 1"},
	} {
		if got := InSession(hook.Event{Session: step.session}, step.notice); got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
