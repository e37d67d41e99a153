// Package report counts the values that have reached a model in past sessions. Call [ReplayHistory].
//
// A [Replay] holds no value, so no way of printing it can show one.
//
// It searches the results, prompts and attachments of main agents and subagents, under each project's policy. A text
// counts only if a request carried it, so of an overflow file only the preview counts. A placeholder is not a secret.
package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"downshift/cmd/ds-redact/internal/hide"
	"downshift/pkg/config"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/transcript/content"
	"downshift/pkg/harness/claude/transcript/content/recorded"
	"downshift/pkg/history"
	"downshift/pkg/history/replay"
	"downshift/pkg/secrets"
)

// Replay is what has reached the model. Its JSON form is that of "replay --json".
type Replay struct {
	replay.Summary
	// Read counts the sessions with some text in the period.
	Read int `json:"sessions_read"`
	// Counts has each value once, in however many sessions it was.
	Counts
	// SecretsOff is set when the user's settings turn the search for secrets off.
	SecretsOff bool `json:"secrets_off"`
	// Sessions are those with any value, the one with the most secrets first.
	Sessions []Session `json:"sessions"`
}

// Counts is the number of different values, by kind.
type Counts struct {
	Secrets int `json:"secrets"`
	Emails  int `json:"emails"`
	IPs     int `json:"ips"`
}

// Session is the values of one session, its subagents included.
type Session struct {
	ID      string `json:"session"`
	Project string `json:"project"`
	// Last is when a value last reached the model.
	Last time.Time `json:"last"`
	Counts
	// From says where its secrets came from: a file that was read, a tool, "prompt" or "attachment".
	From []string `json:"secrets_from"`
}

// values is a set of values, each with its kind.
type values map[string]secrets.Kind

func (v values) counts() Counts {
	var n hide.Counts
	for _, kind := range v {
		n[kind]++
	}
	return Counts{Secrets: int(n[secrets.Secret]), Emails: int(n[secrets.Email]), IPs: int(n[secrets.IP])}
}

// ReplayHistory runs the detector on every text in a history, with today's settings. It writes nothing.
// Settings that cannot be read are passed to warn, and do not keep a session from being searched.
func ReplayHistory(q replay.Query, warn func(error)) (Replay, error) {
	user, err := config.LoadRedact()
	if err != nil {
		warn(err)
	}
	r := Replay{SecretsOff: !user.Secrets, Sessions: []Session{}}
	all := values{}
	r.Summary, err = replay.Read(content.Source(claude.Dir(), func(history.Text) bool { return true }), q, func(s *history.Session) {
		settings, err := config.LoadRedact(s.Project)
		if err != nil {
			warn(err)
		}
		r.add(s, hide.Options(settings), all)
	})
	r.Counts = all.counts()
	slices.SortStableFunc(r.Sessions, func(a, b Session) int { return cmp.Or(b.Secrets-a.Secrets, b.Last.Compare(a.Last)) })
	r.cleanNames(all, hide.Options(user))
	return r, err
}

// add counts a session's values, and adds them to all.
func (r *Replay) add(s *history.Session, o *secrets.Options, all values) {
	session := Session{ID: s.ID, Project: s.Project, From: []string{}}
	found := values{}
	read := false
	for _, agent := range s.Agents() {
		for _, t := range agent.Texts {
			if !agent.Counts(t) {
				continue
			}
			read = true
			for value, kind := range valuesIn(t, o) {
				found[value] = kind
				if at := agent.Requests[t.Next].Time; at.After(session.Last) {
					session.Last = at
				}
				if kind == secrets.Secret && !slices.Contains(session.From, origin(t)) {
					session.From = append(session.From, origin(t))
				}
			}
		}
	}
	if read {
		r.Read++
	}
	if len(found) > 0 {
		session.Counts = found.counts()
		r.Sessions = append(r.Sessions, session)
		maps.Copy(all, found)
	}
}

// valuesIn returns the values that ds-redact would have hidden in a text.
func valuesIn(t history.Text, o *secrets.Options) values {
	text := recorded.Plain(t)
	opening := t.Kind == history.Attached && t.Next == 0 // the hook leaves the user's own address there
	found := values{}
	matches := secrets.Find(text, o)
	for len(matches) > 0 {
		n := linesOfKey(text, matches)
		var value strings.Builder
		for _, m := range matches[:n] {
			value.WriteString(text[m.Start:m.End])
		}
		if kind := matches[0].Kind; kind == secrets.Secret || !opening {
			found[value.String()] = kind
		}
		matches = matches[n:]
	}
	return found
}

// linesOfKey returns how many of the matches make up the first value. That is one, except in a private key, of which
// the detector reports each line.
func linesOfKey(text string, matches []secrets.Match) int {
	const (
		// headRoom is enough for the BEGIN line and the headers of an encrypted key, and lineGap for a line break and a margin.
		headRoom = 200
		lineGap  = 24
	)
	before := text[max(0, matches[0].Start-headRoom):matches[0].Start]
	if strings.LastIndex(before, "--BEGIN ") <= strings.LastIndex(before, "--END ") {
		return 1
	}
	n := 1
	for ; n < len(matches); n++ {
		gap := text[matches[n-1].End:matches[n].Start]
		if len(gap) > lineGap || strings.Contains(gap, "--") {
			break
		}
	}
	return n
}

// origin names where a text came from. It never quotes a command or a URL, which often have a secret in them.
func origin(t history.Text) string {
	switch t.Kind {
	case history.Prompt:
		return "prompt"
	case history.Attached:
		return "attachment"
	case history.FileRead:
		return cmp.Or(t.Of, t.Tool)
	default:
		return cmp.Or(t.Tool, "a tool")
	}
}

// cleanNames takes the values out of every name that comes from a transcript, because even a path can have one.
func (r *Replay) cleanNames(all values, o *secrets.Options) {
	const mark = "[hidden]"
	// The longest value comes first, so that one which starts with another is hidden whole.
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(all), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, mark)
	}
	known := strings.NewReplacer(pairs...)
	clean := func(name string) string {
		return known.Replace(hide.Replace(name, secrets.Find(name, o), func(secrets.Match) string { return mark }))
	}
	for i := range r.Sessions {
		s := &r.Sessions[i]
		s.ID = clean(s.ID)
		s.Project = clean(s.Project)
		for k, from := range s.From {
			s.From[k] = clean(from)
		}
	}
	models := map[string]int{}
	for model, n := range r.UnpricedModels {
		models[clean(model)] += n
	}
	r.UnpricedModels = models
}
