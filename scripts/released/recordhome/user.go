package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"downshift/scripts/released/oldhome"
)

// userFiles returns what the user has before ds-setup runs. With them every tool works, and ds-doctor has no warning.
func userFiles(h oldhome.Home) oldhome.Files {
	const efforts = `"supported_reasoning_levels":[{"effort":"low"},{"effort":"medium"},{"effort":"high"}]`
	return oldhome.Files{
		".claude/settings.json":   claudeSettings,
		".codex/config.toml":      "model_catalog_json = \"models.json\"\n",
		".codex/models.json":      `{"models":[{"slug":"gpt-6-sol",` + efforts + `},{"slug":"gpt-6-luna",` + efforts + `}]}` + "\n",
		".codex/rollout-1.jsonl":  codexTranscript("gpt-6-sol"),
		".codex/rollout-2.jsonl":  codexTranscript("gpt-6-luna"),
		".gemini/settings.json":   `{"tools": {"allowed": ["run_shell_command"]}}` + "\n",
		".kiro/crew/config.json":  `{"agent": {"model": "claude-opus-5"}}` + "\n",
		".grok/config.toml":       "# My own comment.\n[features]\nsubagent_model_inheritance = false\n",
		".grok/models_cache.json": `{"models":{"grok-4.6":{"info":{}},"grok-code-fast-1":{"info":{}}}}` + "\n",

		".gemini/trustedFolders.json":                 fmt.Sprintf("{%q: \"TRUST_FOLDER\"}\n", h.Dir),
		".grok/sessions/project/session/summary.json": `{"current_model_id":"grok-4.6"}` + "\n",

		"transcripts/claude.jsonl":       claudeTranscript("claude-opus-5-6"),
		"transcripts/agent-child.jsonl":  claudeTranscript("claude-haiku-5-5"),
		"project/.downshift/policy.json": policy,
		"second/README":                  "A project with hooks of its own.\n",
	}
}

const claudeSettings = `{
    "permissions": {"allow": ["Bash(go test *)", "Bash(ds-compact -- go test *)"]},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "echo my own hook"}]}]}
}
`

func codexTranscript(model string) string {
	return fmt.Sprintf(`{"type":"session_meta","payload":{"id":"thread"}}
{"type":"turn_context","payload":{"model":%[1]q,"approval_policy":"on-request","effort":"high"}}
{"type":"token_usage_record","payload":{"thread_id":"thread","model":%[1]q,"usage":{"input_tokens":9000,"output_tokens":700}}}
`, model)
}

func claudeTranscript(model string) string {
	const usage = `{"input_tokens":1200,"output_tokens":3400,"cache_read_input_tokens":560000,"cache_creation_input_tokens":7800}`
	return `{"type":"assistant","message":{"id":"m","model":"` + model + `","stop_reason":"end_turn","usage":` + usage + "}}\n"
}

// config has every setting. It has prices too, so that a change of the list prices changes no figure of ds-stats.
const config = `{
  // A comment, and trailing commas.
  "exec": true,
  "route": {"enabled": true, "control_share": 0, "lower_chosen": true, "min_tier": "small", "upshift": true, "status_line": false},
  "models": {
    "my-gateway-model": {"tier": "frontier"},
    "claude-opus-5-6": {"price": {"input": 5, "output": 25, "cache_read": 0.5, "cache_write_5m": 6, "cache_write_1h": 10}},
    "claude-haiku-5-5": {"price": {"input": 1, "output": 5, "cache_read": 0.1, "cache_write_5m": 1.25, "cache_write_1h": 2}},
    "gpt-6-luna": {"price": {"input": 0.5, "output": 2, "cache_read": 0.1, "cache_write_5m": 0.5, "cache_write_1h": 0.5}},
    "gpt-6-sol": {"price": {"input": 2, "output": 8, "cache_read": 0.2, "cache_write_5m": 2, "cache_write_1h": 2}},
  },
  "redact": {
    "secrets": true, "pii": {"emails": true, "ips": true}, "redactPrivateIps": true,
    "minEntropy": 3.6, "minLength": 24, "contextMinEntropy": 3.0,
    "allow": ["not-a-secret"], "allowPrefixes": ["public_"], "allowEmails": ["our-company.org"], "denyPrefixes": ["mine_"],
    "restoreInToolInputs": true, "restoreInMcpTools": ["mcp__db__query"], "allowHosts": ["localhost"],
    "notify": true, "onFailure": "withhold",
  },
  "stash": {"enabled": true, "threshold": 8000, "keep_days": 3650, "max_mb": 64},
  "guard": {
    "on_failure": "deny", "judge": ["my-judge"], "judge_model": "haiku", "judge_seconds": 20, "daily_cap": 1,
    "rules": [{"command": "make wipe*", "verdict": "deny", "reason": "the user's own rule"}],
    "exempt": ["cargo publish"],
  },
}
`

// policy has every setting of a project.
const policy = `{
  "exec": true,
  "min_tier": "small",
  "min_tier_by_class": {"MEDIUM": "frontier"},
  "min_tier_by_risk": {"payments": "frontier"},
  "redact": {"denyPrefixes": ["acme_"]},
  "guard": {"rules": [{"command": "make deploy*", "verdict": "deny", "reason": "the project's own rule"}]},
}
`

var wordStart = regexp.MustCompile(`(.)([A-Z])`)

// codexTrust returns what Codex adds to its config.toml when the user trusts our hooks.
func codexTrust(h oldhome.Home, hooks []oldhome.Hook) string {
	// Codex hashes a hook as compact JSON with sorted keys, with the defaults filled in.
	type handler struct {
		Async   bool   `json:"async"`
		Command string `json:"command"`
		Timeout int    `json:"timeout"`
		Type    string `json:"type"`
	}
	type identity struct {
		Event   string    `json:"event_name"`
		Hooks   []handler `json:"hooks"`
		Matcher string    `json:"matcher,omitempty"`
	}
	var trust strings.Builder
	for _, hook := range hooks {
		if hook.Client != "codex" {
			continue
		}
		event := strings.ToLower(wordStart.ReplaceAllString(hook.Event, "${1}_$2"))
		hashed := must(json.Marshal(identity{event, []handler{{false, hook.Command, hook.Timeout, "command"}}, hook.Matcher}))
		place := fmt.Sprintf("%s:%s:%d:%d", h.Path(".codex/hooks.json"), event, hook.Group, hook.Position)
		fmt.Fprintf(&trust, "\n[hooks.state.%q]\ntrusted_hash = \"sha256:%x\"\n", place, sha256.Sum256(hashed))
	}
	return trust.String()
}
