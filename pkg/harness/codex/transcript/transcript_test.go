package transcript

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"downshift/pkg/catalog"
	"downshift/pkg/harness/internal/harnesstest"
)

func TestRequestsAreGroupedByTheirRate(t *testing.T) {
	request := func(model string, prompt int) string {
		const form = `{"type":"token_usage_record","payload":{"model":%q,"usage":{"input_tokens":%d,"cached_input_tokens":1000}}}`
		return fmt.Sprintf(form+"\n", model, prompt)
	}
	tier := func(name string) string {
		const form = `{"type":"event_msg","payload":{"type":"thread_settings_applied","thread_settings":{"service_tier":%q}}}`
		return fmt.Sprintf(form+"\n", name)
	}
	home := harnesstest.Home(t, map[string]string{
		"config.json": `{"models": {"mine": {"price": {"input": 1, "output": 1, "cache_read": 1, "cache_write_5m": 1,
			"cache_write_1h": 1, "long_above": 50000, "long_factor": 2, "long_output_factor": 1.5}}}}`,
		"records": request("gpt-6-sol", 272_000) + request("gpt-6-sol", 273_000) +
			tier("priority") + request("gpt-6-sol", 2000) + tier("default") + request("mine", 51_000),
	})
	t.Setenv("DOWNSHIFT_STATE_DIR", home)
	want := []catalog.Usage{
		{Model: "gpt-6-sol", Requests: 1, Input: 271_000, CacheRead: 1000},
		{Model: "gpt-6-sol", Long: true, LongAbove: 272_000, Requests: 1, Input: 272_000, CacheRead: 1000},
		{Model: "gpt-6-sol", Fast: true, Requests: 1, Input: 1000, CacheRead: 1000},
		{Model: "mine", Long: true, LongAbove: 50_000, Requests: 1, Input: 50_000, CacheRead: 1000},
	}
	if got, _ := readSpending(filepath.Join(home, "records"), nil); !slices.Equal(got.Models, want) {
		t.Errorf("got %+v", got.Models)
	}
}
