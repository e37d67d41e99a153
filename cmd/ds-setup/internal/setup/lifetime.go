package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"downshift/pkg/install"
	"downshift/pkg/install/hookfile"
)

// CacheTTLs lists the values of --cache-ttl.
func CacheTTLs() []string { return []string{"1h", "5m"} }

// WithCacheTTL returns the request with a lifetime for the prompt cache.
func (r Request) WithCacheTTL(ttl string) (Request, error) {
	r.cacheTTL = strings.ToLower(strings.TrimSpace(ttl))
	if !slices.Contains(CacheTTLs(), r.cacheTTL) {
		return r, fmt.Errorf("unknown --cache-ttl %q; use %s", ttl, strings.Join(CacheTTLs(), " or "))
	}
	return r, nil
}

// SetCacheTTL plans to write the lifetime of the prompt cache. It sets up tools as well only if the request names some.
// The setting is the user's own: later runs and an uninstall leave it, and only an undo takes it back.
func SetCacheTTL(r Request) (p *Plan, err error) {
	clients := slices.DeleteFunc(r.clients(), func(h install.Harness) bool { return !hasCacheTTL(h) })
	const noClient = "--cache-ttl is a setting of %s, which is not among the clients; add: --harness %[1]s"
	if len(clients) == 0 {
		return nil, fmt.Errorf(noClient, strings.Join(clientsWhere(hasCacheTTL), ","))
	}
	p = &Plan{action: actionSetting, stateDir: r.stateDir}
	if r.with != nil || r.without != nil {
		if p, err = Install(r); err != nil {
			return nil, err
		}
	}
	dir, _ := os.Getwd() // without it, no project's settings are looked at
	for _, h := range clients {
		client := h.(install.CacheSetter)
		file, setting, err := client.CacheTTL(r.project, r.cacheTTL)
		if err != nil {
			return nil, err
		}
		if err := p.set(file, setting, h.Name()); err != nil {
			return nil, err
		}
		p.results = append(p.results, fmt.Sprintf("%s: %s is %s", h.Name(), setting.Key, setting.Value))
		for _, warning := range client.CacheTTLWarnings(dir, file.Path, r.cacheTTL) {
			p.warn(warning)
		}
	}
	return p, nil
}

func hasCacheTTL(h install.Harness) bool {
	_, ok := h.(install.CacheSetter)
	return ok
}

// set plans to write a setting, on top of what the plan already does to its file.
func (p *Plan) set(f hookfile.File, s hookfile.Setting, harness string) error {
	text, err := readFile(f.Path)
	if err != nil || s.In(text) {
		return err
	}
	i := p.changeOf(f.Path)
	if i < 0 {
		i = len(p.changes)
		p.changes = append(p.changes, change{path: f.Path, format: f.Format, harness: harness, before: text, after: text})
	}
	c := &p.changes[i]
	c.setting = &s
	if c.after, err = s.Write(f.Path, c.after); err != nil {
		return fmt.Errorf("%w; fix the file and run ds-setup again", err)
	}
	return nil
}

// mentionSettings says which of the settings that runs wrote for a client are still there. An uninstall leaves them.
func (p *Plan) mentionSettings(runs []run, harness string) {
	for _, run := range runs {
		for _, f := range run.Files {
			if f.Setting == nil || f.Harness != harness {
				continue
			}
			if text, _ := readFile(f.Path); f.Setting.In(text) {
				p.warn(fmt.Sprintf("%q in %s is your own setting, and works without us, so it stays.", f.Setting.Key, f.Path))
			}
		}
	}
}
