package claude

import (
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// A Session is what one run of the client did.
type Session struct {
	t        *testing.T
	stdout   string
	requests []*Request
}

func (s Session) lane(name string) []*Request {
	var requests []*Request
	for _, r := range s.requests {
		if r.lane == name {
			requests = append(requests, r)
		}
	}
	return requests
}

// result returns the text of the main agent's nth tool result.
func (s Session) result(n int) string {
	s.t.Helper()
	main := s.lane(mainLane)
	results := main[len(main)-1].results()
	if n >= len(results) {
		s.t.Fatalf("the model got %d tool results, want more than %d", len(results), n)
	}
	return results[n].Content.text()
}

// WantChild checks the model and the effort of every request of the subagent with that prompt.
func (s Session) WantChild(prompt, family, effort string) {
	s.t.Helper()
	requests := s.lane(prompt)
	if len(requests) == 0 {
		s.t.Fatalf("%q never ran; the parent read: %s", prompt, s.result(0))
	}
	for i, r := range requests {
		if !strings.Contains(r.Model, family) || r.OutputConfig.Effort != effort {
			s.t.Errorf("request %d of %.30q ran on %s at %q, want %s at %q", i, prompt, r.Model, r.OutputConfig.Effort, family, effort)
		}
	}
}

// WantShort checks that the main agent's nth tool result is a shortened test run that still has a text.
func (s Session) WantShort(n int, kept string) {
	s.t.Helper()
	if got := s.result(n); !strings.Contains(got, world.Footer) || strings.Contains(got, world.PassLine) || !strings.Contains(got, kept) {
		s.t.Errorf("result %d is not the short output with %q:\n%.600s", n, kept, got)
	}
}
