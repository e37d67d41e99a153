package claude

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"strings"
	"time"

	"downshift/scripts/e2e/world"
)

const (
	lookBack      = 20   // A mark finds an entry at one of so many blocks, its own included.
	minCached     = 1024 // A prefix of fewer tokens is not cached.
	bytesPerToken = 4
	outputTokens  = 70 // The length of every answer that max_tokens does not cut short.
)

// A promptCache works as Anthropic documents the API's. A request leaves an entry at each of its cache_control marks,
// under its model and all that comes before the mark. It reads the longest live entry that it finds by looking back from
// a mark, which starts that entry's lifetime again.
type promptCache struct {
	now     func() time.Time
	entries map[prefixKey]cacheEntry
}

type prefixKey [sha256.Size]byte

type cacheEntry struct {
	used     time.Time
	lifetime time.Duration
}

func newPromptCache(now func() time.Time) *promptCache {
	return &promptCache{now: now, entries: map[prefixKey]cacheEntry{}}
}

// serve reads and writes the cache for a request, and returns its usage.
func (c *promptCache) serve(r *Request) usage {
	now := c.now()
	prefixes := prefixesOf(r)
	u := usage{Output: min(outputTokens, r.MaxTokens)}
	if hit, ok := c.longestHit(prefixes, now); ok {
		u.CacheRead = hit.tokens
		c.entries[hit.key] = cacheEntry{now, c.entries[hit.key].lifetime}
	}
	cached := u.CacheRead
	for _, p := range prefixes {
		if p.lifetime == 0 || p.tokens < minCached {
			continue
		}
		if p.tokens <= u.CacheRead {
			// A mark within what was read costs nothing, and so cannot buy a longer lifetime.
			if entry, ok := c.entries[p.key]; ok {
				c.entries[p.key] = cacheEntry{now, entry.lifetime}
			}
			continue
		}
		c.entries[p.key] = cacheEntry{now, p.lifetime}
		if p.lifetime == time.Hour {
			u.Writes.Hour += p.tokens - cached
		} else {
			u.Writes.Minutes += p.tokens - cached
		}
		cached = p.tokens
	}
	u.CacheWrite = cached - u.CacheRead
	u.Input = prefixes[len(prefixes)-1].tokens - cached
	return u
}

func (c *promptCache) longestHit(prefixes []prefix, now time.Time) (hit prefix, ok bool) {
	for i, mark := range prefixes {
		if mark.lifetime == 0 {
			continue
		}
		for _, p := range prefixes[max(0, i+1-lookBack) : i+1] {
			entry := c.entries[p.key]
			if now.Before(entry.used.Add(entry.lifetime)) && p.tokens > hit.tokens {
				hit = p
			}
		}
	}
	return hit, hit.tokens > 0
}

// A prefix is a request up to the end of one of its blocks.
type prefix struct {
	key      prefixKey
	tokens   int
	lifetime time.Duration // It is 0 unless the block has a mark.
}

func prefixesOf(r *Request) []prefix {
	var prefixes []prefix
	last := prefix{key: sha256.Sum256([]byte(r.Model))}
	for _, b := range promptOf(r) {
		last = prefix{
			key:      sha256.Sum256(append(last.key[:], b.place+b.text...)),
			tokens:   last.tokens + len(b.text)/bytesPerToken,
			lifetime: b.lifetime,
		}
		prefixes = append(prefixes, last)
	}
	return prefixes
}

// A promptBlock is a tool, or a block of the system prompt or of a message.
type promptBlock struct {
	place    string // "tools", "system" or the message's role
	text     string // its JSON without the mark
	lifetime time.Duration
}

// billingLine starts the client's first system block. That block is a header for the API, and no part of the prompt.
const billingLine = "x-anthropic-billing-header:"

// promptOf returns a request's blocks in the order in which they are cached.
func promptOf(r *Request) []promptBlock {
	var body struct {
		Tools, System rawBlocks
		Messages      []struct {
			Role    string
			Content rawBlocks
		}
	}
	_ = json.Unmarshal([]byte(r.raw), &body) // The API has already read this text as a Request.
	var blocks []promptBlock
	add := func(place string, list rawBlocks) {
		for _, b := range list {
			if place != "system" || !strings.HasPrefix(string(b["text"]), `"`+billingLine) {
				blocks = append(blocks, b.inPrompt(place))
			}
		}
	}
	add("tools", body.Tools)
	add("system", body.System)
	for _, m := range body.Messages {
		add(m.Role, m.Content)
	}
	return blocks
}

// A rawBlock has every field of a block, because a change in any of them is a change of the prefix.
type rawBlock map[string]json.RawMessage

func (b rawBlock) inPrompt(place string) promptBlock {
	var lifetime time.Duration
	var mark struct{ TTL string }
	if json.Unmarshal(b["cache_control"], &mark) == nil {
		lifetime = 5 * time.Minute
	}
	if mark.TTL == "1h" {
		lifetime = time.Hour
	}
	delete(b, "cache_control")
	return promptBlock{place, world.JSON(b), lifetime}
}

// rawBlocks is a list of blocks. A string stands for one text block.
type rawBlocks []rawBlock

func (list *rawBlocks) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		*list = rawBlocks{{"type": json.RawMessage(`"text"`), "text": bytes.Clone(data)}}
		return nil
	}
	return json.Unmarshal(data, (*[]rawBlock)(list))
}
