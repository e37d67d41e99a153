package opencode

import (
	"slices"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/rawjson"
)

func TestRepliesAreGroupedByTheirRate(t *testing.T) {
	t.Setenv("DOWNSHIFT_STATE_DIR", t.TempDir())
	replies := rawjson.Value(`[
		{"modelID": "gemini-2.5-pro", "tokens": {"input": 200000}},
		{"modelID": "gemini-2.5-pro", "tokens": {"input": 200000, "cache": {"read": 1}}},
		{"modelID": "gpt-6-sol-fast", "tokens": {"input": 1}},
		{"modelID": "grok-4-fast", "tokens": {"input": 1}}]`)
	want := []catalog.Usage{
		{Model: "gemini-2.5-pro", Requests: 1, Input: 200_000},
		{Model: "gemini-2.5-pro", Long: true, LongAbove: 200_000, Requests: 1, Input: 200_000, CacheRead: 1},
		{Model: "gpt-6-sol", Fast: true, Requests: 1, Input: 1},
		{Model: "grok-4-fast", Requests: 1, Input: 1},
	}
	if got := slices.Collect(spendingOf("", replies))[0].Models; !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
