package routing

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"downshift/pkg/catalog"
	"downshift/pkg/config/configfile"
)

// Rule sets the tier of the subagents that have its agent type and its phrase. An empty one of those is no condition.
type Rule struct {
	Agent, Phrase string
	// Tier is NoTier for "keep", which leaves the subagent where it is.
	Tier catalog.Tier
}

// Matches reports whether the rule applies to a subagent. Letter case does not count, and a phrase matches whole words.
func (r Rule) Matches(agent, task string) bool {
	if r.Agent != "" && !strings.EqualFold(r.Agent, agent) {
		return false
	}
	return r.Phrase == "" || strings.Contains(spaced(task), spaced(r.Phrase))
}

// spaced returns a text's words in lower case, with one space before and after each. Chinese and Japanese have no
// spaces, so each of their characters is a word.
func spaced(text string) string {
	var out strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana):
			out.WriteString(" " + string(r) + " ")
		case unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark), r == '+', r == '#': // as in C++
			out.WriteRune(r)
		default:
			out.WriteByte(' ')
		}
	}
	return " " + strings.Join(strings.Fields(out.String()), " ") + " "
}

func rules(into *[]Rule) configfile.Setting {
	const example = `{"agent": "Explore", "tier": "haiku"} or {"phrase": "release notes", "tier": "keep"}`
	return configfile.Setting{Key: "rules", Take: func(n configfile.Node) error {
		list, ok := n.Value.Value.(*hujson.Array)
		if !ok {
			return n.Fault("must be a list of rules, such as " + example)
		}
		for _, n.Value = range list.Elements {
			r := Rule{Tier: -1}
			if err := n.Members(r.take); err != nil {
				return err
			}
			if r.Tier < 0 || r.Agent+r.Phrase == "" {
				return n.Fault("has a rule without a tier, or with neither an agent nor a phrase; write " + example)
			}
			*into = append(*into, r)
		}
		return nil
	}}
}

// take reads one key of a rule. An unknown key is an error, because without that condition the rule would match too much.
func (r *Rule) take(key string, n configfile.Node) error {
	switch configfile.FoldKey(key) {
	case "agent":
		return configfile.Scalar(&r.Agent, parseWords)(n)
	case "phrase":
		return configfile.Scalar(&r.Phrase, parseWords)(n)
	case "tier":
		return configfile.Scalar(&r.Tier, parseRuleTier)(n)
	}
	return n.Fault(`is no key of a rule; use "agent", "phrase" and "tier"`)
}

func parseWords(text string) (string, error) {
	if strings.TrimSpace(spaced(text)) == "" {
		return "", errors.New("must be a string with a letter or a digit")
	}
	return strings.TrimSpace(text), nil
}

func parseRuleTier(text string) (catalog.Tier, error) {
	if strings.EqualFold(strings.TrimSpace(text), "keep") {
		return catalog.NoTier, nil
	}
	tier, err := parseTier(text)
	if err != nil {
		return tier, fmt.Errorf(`%w, or "keep"`, err)
	}
	return tier, nil
}
