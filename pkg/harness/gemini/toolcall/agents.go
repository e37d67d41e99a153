package toolcall

import (
	"slices"
	"strings"

	"downshift/pkg/harness/gemini"
	"downshift/pkg/jsonfile"
)

// agentLacksRead reports whether some subagent may have a tool, but not read_file. No event says who is calling.
func agentLacksRead(project string, settings gemini.Settings, tool string) bool {
	lacks := func(tools []string, servers bool) bool {
		servers = servers || slices.ContainsFunc(tools, func(name string) bool { return strings.HasPrefix(name, "mcp_") })
		return !slices.Contains(tools, readTool) && !slices.Contains(tools, "*") &&
			(slices.Contains(tools, tool) || servers && strings.HasPrefix(tool, "mcp_"))
	}
	// The agents that come with the client: one has only a browser's tools, and one only the client's manual.
	if tool == "get_internal_docs" || tool != shellTool && settings.On("agents", "overrides", "browser_agent", "enabled") {
		return true
	}
	for _, l := range settings {
		for _, m := range l.Get("agents", "overrides").Object() {
			if o := m.Value.Object(); o.Get("tools") != nil && lacks(jsonfile.Strings(o.Get("tools")), o.Get("mcpServers") != nil) {
				return true
			}
		}
	}
	return slices.ContainsFunc(gemini.AgentFiles(project), func(head string) bool {
		tools, listed := agentTools(head)
		return listed && lacks(tools, strings.Contains(head, "\nmcp"))
	})
}

// agentTools reads the list under "tools" in YAML front matter. An agent without one has every tool.
func agentTools(head string) (tools []string, listed bool) {
	_, head, _ = strings.Cut(head, "---")
	head, _, _ = strings.Cut(head, "\n---")
	_, rest, listed := strings.Cut(head, "\ntools:")
	first := true
	for line := range strings.Lines(rest) {
		if !first && !strings.ContainsAny(line[:1], " \t\r\n-#]") {
			break
		}
		first = false
		line, _, _ = strings.Cut(line, "#")
		separates := func(r rune) bool { return strings.ContainsRune(" \t\r\n,[]\"'", r) }
		tools = append(tools, strings.FieldsFunc(strings.TrimLeft(line, " \t-"), separates)...)
	}
	return tools, listed
}
