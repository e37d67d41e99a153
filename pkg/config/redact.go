package config

import "cmp"

// RedactKeySize is the size of redact.key in the state directory.
const RedactKeySize = 32

// Redact is the user's settings for ds-redact, with what the project's policy adds.
type Redact struct {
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

func (r *Redact) settings() []setting {
	emails := setting{"emails", scalar(&r.Emails, parseSwitch)}
	ips := setting{"ips", scalar(&r.IPs, parseSwitch)}
	// "pii" is an object with those two keys, or one switch for both.
	pii := func(n node) error {
		if n.value.Value.Kind() == '{' {
			return object(emails, ips)(n)
		}
		return cmp.Or(emails.take(n), ips.take(n))
	}
	return []setting{{"redact", object(
		setting{"secrets", scalar(&r.Secrets, parseSwitch)},
		setting{"pii", pii}, emails, ips,
		setting{"redactPrivateIps", scalar(&r.PrivateIPs, parseSwitch)},
		setting{"minEntropy", scalar(&r.MinEntropy, between(0.0, 8))},
		setting{"contextMinEntropy", scalar(&r.ContextMinEntropy, between(0.0, 8))},
		setting{"minLength", scalar(&r.MinLength, between(8, 1000))},
		setting{"allow", texts(&r.Allow)},
		setting{"allowEmails", texts(&r.AllowEmails)},
		setting{"allowPrefixes", patterns(&r.AllowPrefixes)},
		setting{"denyPrefixes", patterns(&r.DenyPrefixes)},
		setting{"restoreInToolInputs", scalar(&r.Restore, parseSwitch)},
		setting{"restoreInMcpTools", texts(&r.RestoreInMCP)},
		setting{"allowHosts", texts(&r.AllowHosts)},
		setting{"notify", scalar(&r.Notify, parseSwitch)},
		setting{"onFailure", scalar(&r.OnFailure, oneOf("withhold", "pass"))},
	)}}
}

func (r *Redact) policySettings() []setting {
	return []setting{{"redact", object(setting{"denyPrefixes", patterns(&r.ProjectPrefixes)})}}
}

// LoadRedact returns ds-redact's settings for calls made in the directories. With an error, OnFailure is still the
// user's as far as it could be read.
func LoadRedact(dirs ...string) (Redact, error) {
	r := Redact{
		Secrets: true, Emails: true, IPs: true, MinEntropy: 3.6, ContextMinEntropy: 3.0, MinLength: 24,
		Restore: true, Notify: true, OnFailure: "withhold",
	}
	c, err := Load()
	err = cmp.Or(err, c.decode(r.settings()...), fromEnv("DOWNSHIFT_REDACT_ON_FAILURE", &r.OnFailure, oneOf("withhold", "pass")))
	return r, cmp.Or(err, decodePolicies(dirs, r.policySettings))
}
