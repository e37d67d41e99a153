package claude

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// conversation is a request of n blocks of 2,000 tokens. The last has a mark.
func conversation(model, letter, ttl string, n int) *Request {
	filler := strings.Repeat(letter, 2000*bytesPerToken-len(`{"text":"","type":"text"}`))
	plain := fmt.Sprintf(`{"role": "user", "content": %q},`, filler)
	marked := fmt.Sprintf(`{"role": "user", "content": [{"type": "text", "text": %q, "cache_control": {"ttl": %q}}]}`, filler, ttl)
	return &Request{Model: model, raw: `{"messages": [` + strings.Repeat(plain, n-1) + marked + `]}`}
}

func TestPromptCache(t *testing.T) {
	now := time.Now()
	cache := newPromptCache(func() time.Time { return now })
	for _, step := range []struct {
		name                string
		after               time.Duration
		request             *Request
		read, minutes, hour int
	}{
		{"the first request", 0, conversation("opus", "a", "5m", 2), 0, 4000, 0},
		{"a longer one", 4 * time.Minute, conversation("opus", "a", "5m", 3), 4000, 2000, 0},
		{"the first again, which the read has kept alive", 4 * time.Minute, conversation("opus", "a", "5m", 2), 4000, 0, 0},
		{"a prefix that had no mark", 0, conversation("opus", "a", "5m", 1), 0, 2000, 0},
		{"another model", 0, conversation("sonnet", "a", "5m", 2), 0, 4000, 0},
		{"another text", 0, conversation("opus", "b", "5m", 2), 0, 4000, 0},
		{"too far to look back", 0, conversation("opus", "b", "5m", 22), 0, 44000, 0},
		{"after five minutes", 5 * time.Minute, conversation("opus", "a", "1h", 2), 0, 0, 4000},
		{"within the hour", 59 * time.Minute, conversation("opus", "a", "1h", 2), 4000, 0, 0},
		{"after the hour", time.Hour, conversation("opus", "a", "1h", 2), 0, 0, 4000},
	} {
		now = now.Add(step.after)
		u := cache.serve(step.request)
		got := [3]int{u.CacheRead, u.Writes.Minutes, u.Writes.Hour}
		if want := [3]int{step.read, step.minutes, step.hour}; got != want {
			t.Errorf("%s: read, written for 5m and written for 1h are %v, want %v", step.name, got, want)
		}
	}
}
