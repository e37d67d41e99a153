package config

import (
	"cmp"

	"github.com/tailscale/hujson"
)

// GuardRule is a rule that a user or a project adds to ds-guard.
type GuardRule struct {
	// Command is a pattern for one simple command, its words joined by spaces, in which "*" stands for anything.
	Command string
	// Verdict is "review" or "deny".
	Verdict string
	Reason  string
}

// Guard is the user's settings for ds-guard, with the rules that the project's policy adds.
type Guard struct {
	Rules []GuardRule
	// Exempt has patterns for commands that are routine. They match argument by argument, more narrowly than a rule.
	Exempt []string
	// OnFailure is "ask", "pass" or "deny".
	OnFailure string

	// Judge is off when the user is to be asked instead. JudgeCommand, if set, replaces the built-in one.
	Judge        bool
	JudgeCommand []string
	JudgeModel   string
	JudgeSeconds int
	DailyCap     int
}

func (g *Guard) settings() []setting {
	judge := func(n node) error {
		if list, ok := n.value.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
			return texts(&g.JudgeCommand)(n)
		}
		if scalar(&g.Judge, parseSwitch)(n) != nil {
			return n.fault(`must be true, false or a command as a list of words, such as ["ollama", "run", "MODEL"]`)
		}
		return nil
	}
	return []setting{{"guard", object(
		setting{"rules", g.rules},
		setting{"exempt", patterns(&g.Exempt)},
		setting{"on_failure", scalar(&g.OnFailure, oneOf("ask", "pass", "deny"))},
		setting{"judge", judge},
		setting{"judge_model", scalar(&g.JudgeModel, anyText)},
		setting{"judge_seconds", scalar(&g.JudgeSeconds, between(1, 25))},
		setting{"daily_cap", scalar(&g.DailyCap, between(0, 100_000))},
	)}}
}

func (g *Guard) policySettings() []setting {
	return []setting{{"guard", object(setting{"rules", g.rules})}}
}

func (g *Guard) rules(n node) error {
	const shape = `must be a list such as [{"command": "make deploy*", "verdict": "review"}]`
	list, ok := n.value.Value.(*hujson.Array)
	if !ok {
		return n.fault(shape)
	}
	for _, item := range list.Elements {
		n.value = item // so that a fault names the item's line
		rule := GuardRule{Verdict: "review"}
		err := object(
			setting{"command", scalar(&rule.Command, pattern)},
			setting{"verdict", scalar(&rule.Verdict, oneOf("review", "deny"))},
			setting{"reason", scalar(&rule.Reason, anyText)},
		)(n)
		if err != nil || rule.Command == "" {
			return cmp.Or(err, n.fault(shape))
		}
		g.Rules = append(g.Rules, rule)
	}
	return nil
}

// LoadGuard returns ds-guard's settings for calls made in the directories. With an error, the settings that could
// not be read have their defaults.
func LoadGuard(dirs ...string) (Guard, error) {
	g := Guard{OnFailure: "ask", Judge: true, JudgeModel: "haiku", JudgeSeconds: 10, DailyCap: 100}
	c, err := Load()
	return g, cmp.Or(err, c.decode(g.settings()...), decodePolicies(dirs, g.policySettings))
}
