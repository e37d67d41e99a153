package config

import (
	"cmp"

	"github.com/tailscale/hujson"

	"downshift/pkg/config/configfile"
	"downshift/pkg/tools"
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
	Enabled bool
	Rules   []GuardRule
	// Exempt has patterns for commands that are routine. They match argument by argument, more narrowly than a rule.
	Exempt []string
	// OnFailure is "ask", "pass" or "deny". It decides when the judge fails, is late or has reached its cap, a command
	// cannot be parsed, git does not answer, or an event is too large. If the user's own ds-guard is missing or
	// crashes, only "pass" lets the call run.
	OnFailure string
	// OnUnsafe is "deny", which refuses a call once before it asks the user, or "ask".
	OnUnsafe string

	// Judge is off when the user is to be asked instead. JudgeCommand, if set, replaces the built-in one.
	Judge        bool
	JudgeCommand []string
	JudgeModel   string
	JudgeSeconds int
	DailyCap     int
}

func (g *Guard) settings() []configfile.Setting {
	judge := func(n configfile.Node) error {
		if list, ok := n.Value.Value.(*hujson.Array); ok && len(list.Elements) > 0 {
			return texts(&g.JudgeCommand)(n)
		}
		if configfile.Scalar(&g.Judge, configfile.ParseSwitch)(n) != nil {
			return n.Fault(`must be true, false or a command as a list of words, such as ["ollama", "run", "MODEL"]`)
		}
		return nil
	}
	return []configfile.Setting{{Key: "guard", Take: configfile.Object(
		enabled(&g.Enabled),
		configfile.Setting{Key: "rules", Take: g.rules},
		configfile.Setting{Key: "exempt", Take: patterns(&g.Exempt)},
		configfile.Value("on_failure", &g.OnFailure, oneOf("ask", "pass", "deny")),
		configfile.Value("on_unsafe", &g.OnUnsafe, oneOf("deny", "ask")),
		configfile.Setting{Key: "judge", Take: judge, Into: &g.Judge},
		configfile.Value("judge_model", &g.JudgeModel, anyText),
		configfile.Value("judge_seconds", &g.JudgeSeconds, between(1, 25)),
		configfile.Value("daily_cap", &g.DailyCap, between(0, 100_000)),
	)}}
}

func (g *Guard) policySettings() []configfile.Setting {
	return []configfile.Setting{{Key: "guard", Take: configfile.Object(configfile.Setting{Key: "rules", Take: g.rules})}}
}

func (g *Guard) rules(n configfile.Node) error {
	const shape = `must be a list such as [{"command": "make deploy*", "verdict": "review"}]`
	list, ok := n.Value.Value.(*hujson.Array)
	if !ok {
		return n.Fault(shape)
	}
	for _, item := range list.Elements {
		n.Value = item // so that a fault names the item's line
		rule := GuardRule{Verdict: "review"}
		err := configfile.Object(
			configfile.Value("command", &rule.Command, pattern),
			configfile.Value("verdict", &rule.Verdict, oneOf("review", "deny")),
			configfile.Value("reason", &rule.Reason, anyText),
		)(n)
		if err != nil || rule.Command == "" {
			return cmp.Or(err, n.Fault(shape))
		}
		g.Rules = append(g.Rules, rule)
	}
	return nil
}

func defaultGuard() Guard {
	return Guard{Enabled: true, OnFailure: "ask", OnUnsafe: "deny", Judge: true, JudgeModel: "haiku", JudgeSeconds: 10, DailyCap: 100}
}

// LoadGuard returns [Session.Guard] for a session that started in the last of the directories.
func LoadGuard(dirs ...string) (Guard, error) { return startedIn(dirs).Guard(dirs...) }

// Guard returns ds-guard's settings for calls made in the directories. With an error, the settings that could
// not be read have their defaults.
func (s Session) Guard(dirs ...string) (Guard, error) {
	g := defaultGuard()
	c, err := s.Load()
	err = cmp.Or(err, c.Decode(g.settings()...), configfile.DecodePolicies(dirs, g.policySettings))
	g.Enabled = s.protects(tools.Guard, g.Enabled, dirs)
	return g, err
}
