package config

import (
	"cmp"
	"slices"

	"downshift/pkg/config/configfile"
	"downshift/pkg/tools"
)

// RedactKeySize is the size of redact.key in the state directory.
const RedactKeySize = 32

// Redact is the user's settings for ds-redact, with what the project's policy adds.
type Redact struct {
	// Enabled is off when nothing more is to be hidden. Placeholders that a session has are still restored or refused.
	Enabled bool

	Secrets, Emails, IPs, PrivateIPs bool
	MinEntropy, ContextMinEntropy    float64
	MinLength                        int

	Allow, AllowEmails, AllowPrefixes, DenyPrefixes []string
	// ProjectPrefixes are the policy's denyPrefixes.
	ProjectPrefixes []string

	Restore bool
	// RestoreInMCP names the MCP tools that get real values, and AllowHosts the hosts that may get them unasked.
	RestoreInMCP, AllowHosts []string
	Notify                   bool
	// OnFailure is "withhold" or "pass".
	OnFailure string
}

func parseEntropy(text string) (float64, error) { return between(0.0, 8)(text) }
func parseLength(text string) (int, error)      { return between(8, 1000)(text) }

func (r *Redact) settings() []configfile.Setting {
	emails := configfile.Value("emails", &r.Emails, configfile.ParseSwitch)
	ips := configfile.Value("ips", &r.IPs, configfile.ParseSwitch)
	// "pii" is an object with those two keys, or one switch for both.
	pii := func(n configfile.Node) error {
		if n.Value.Value.Kind() == '{' {
			return configfile.Object(emails, ips)(n)
		}
		return cmp.Or(emails.Take(n), ips.Take(n))
	}
	return []configfile.Setting{{Key: "redact", Take: configfile.Object(
		enabled(&r.Enabled),
		configfile.Value("secrets", &r.Secrets, configfile.ParseSwitch),
		configfile.Setting{Key: "pii", Take: pii}, emails, ips,
		configfile.Value("redactPrivateIps", &r.PrivateIPs, configfile.ParseSwitch),
		configfile.Value("minEntropy", &r.MinEntropy, parseEntropy),
		configfile.Value("contextMinEntropy", &r.ContextMinEntropy, parseEntropy),
		configfile.Value("minLength", &r.MinLength, parseLength),
		configfile.Setting{Key: "allow", Take: texts(&r.Allow)},
		configfile.Setting{Key: "allowEmails", Take: texts(&r.AllowEmails)},
		configfile.Setting{Key: "allowPrefixes", Take: patterns(&r.AllowPrefixes)},
		configfile.Setting{Key: "denyPrefixes", Take: patterns(&r.DenyPrefixes)},
		configfile.Value("restoreInToolInputs", &r.Restore, configfile.ParseSwitch),
		configfile.Setting{Key: "restoreInMcpTools", Take: texts(&r.RestoreInMCP)},
		configfile.Setting{Key: "allowHosts", Take: texts(&r.AllowHosts)},
		configfile.Value("notify", &r.Notify, configfile.ParseSwitch),
		configfile.Value("onFailure", &r.OnFailure, oneOf("withhold", "pass")),
	)}}
}

func (r *Redact) policySettings() []configfile.Setting {
	return []configfile.Setting{{Key: "redact", Take: configfile.Object(
		configfile.Setting{Key: "denyPrefixes", Take: patterns(&r.ProjectPrefixes)},
	)}}
}

func defaultRedact() Redact {
	return Redact{
		Enabled: true, Secrets: true, Emails: true, IPs: true, MinEntropy: 3.6, ContextMinEntropy: 3.0, MinLength: 24,
		Restore: true, Notify: true, OnFailure: "withhold",
	}
}

// LoadRedact returns [Session.Redact] for a session that started in the last of the directories.
func LoadRedact(dirs ...string) (Redact, error) { return startedIn(dirs).Redact(dirs...) }

// Redact returns ds-redact's settings for calls made in the directories. With an error they are still fit for use:
// they are the defaults, what could be read, and all that a broken file seems to tighten.
func (s Session) Redact(dirs ...string) (Redact, error) {
	r := defaultRedact()
	c, err := s.Load()
	err = cmp.Or(err, c.Decode(r.settings()...))
	if err != nil {
		r.tightenFrom(c.File)
	}
	for _, dir := range slices.Compact(dirs) {
		err = cmp.Or(err, r.addPolicy(dir))
	}
	r.Enabled = s.protects(tools.Redact, r.Enabled, dirs)
	envErr := configfile.FromEnv("DOWNSHIFT_REDACT_ON_FAILURE", &r.OnFailure, oneOf("withhold", "pass"))
	return r, cmp.Or(err, envErr)
}

// addPolicy adds what the policy that is nearest to dir asks for.
func (r *Redact) addPolicy(dir string) error {
	p, err := FindPolicy(dir)
	err = cmp.Or(err, p.Decode(r.policySettings()...))
	if err != nil {
		r.ProjectPrefixes = withPrefixes(r.ProjectPrefixes, scanValues(p.Text()))
	}
	return err
}
