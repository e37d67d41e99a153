package classify

import (
	"strings"
	"testing"

	"downshift/pkg/catalog"
)

func TestSealedTasksMoveOnlyOnAPlainLookup(t *testing.T) {
	for want, names := range map[catalog.Tier]string{
		catalog.Small: "find_config_loader list_todos locate_entry_point_2 count_go_files grep_imports Find-Callers",
		catalog.Frontier: "_ config find find_2 list lookup rename search_page list_status fix_typo find_and_fix find_replace_dialog " +
			"find_root_cause find_bugs find_race find_why_it_fails find_api_keys list_secrets find_login_page list_refunds " +
			"find_delete_calls find_a_b_c_d_e_f_g_h 查找_配置",
	} {
		for name := range strings.FieldsSeq(names) {
			got := Classify(Task{Description: name, Prompt: lookup, Sealed: true})
			if got.Enough != want || (got.Unreadable == Encrypted) != (want == catalog.Frontier) || got.Needs != catalog.Small {
				t.Errorf("%s: %+v", name, got)
			}
		}
	}
}
