package toolcall

import (
	"testing"

	"downshift/pkg/hook"
	"downshift/pkg/rawjson"
)

func TestMonitorRunsACommand(t *testing.T) {
	payload := rawjson.Value(`{"hookEventName":"pre_tool_use","sessionId":"s","toolName":"monitor","toolInput":{"command":"rm -rf .git"}}`)
	e, err := Client{}.Decode(payload.Object())
	if err != nil || e.Kind != hook.BeforeTool || e.Shell == nil || e.Shell.Command != "rm -rf .git" {
		t.Errorf("got %+v, %v", e, err)
	}
}
