package doctor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"downshift/pkg/config/configfile"
	"downshift/pkg/harness/claude"
	"downshift/pkg/harness/claude/setup"
	"downshift/pkg/install/checkup"
	"downshift/pkg/jsonfile"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// A proof is what a mod writes at the first turn of a session. See proof.js.
type proof struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	// Restricted is set when the mod got no classic.* event, as under an organisation.
	Restricted bool `json:"restricted"`
}

// An ownMod is a mod that ds-setup wrote, and that is whole and enabled.
type ownMod struct {
	// folder is also the name by which the client knows the mod.
	folder string
	tool   tools.Tool
	// script is the path of its code.
	script string
}

// A session is one that ran in the directory that is examined.
type session struct {
	id, version string
	began       time.Time
}

// stateDir returns the state directory as the client's mods see it.
func (c *checker) stateDir() string {
	inSettings, _ := c.setting("env", "DOWNSHIFT_STATE_DIR")
	dir, _ := configfile.StateDir() // a missing home is reported with the state
	return cmp.Or(inSettings.Text(), dir)
}

// readProof returns a mod's latest proof, or the zero proof if it has left none.
func (c *checker) readProof(mod string) (p proof) {
	text, _ := smallfile.Read(filepath.Join(c.stateDir(), "loaded", mod+".json"), jsonfile.Limit)
	if json.Unmarshal(text, &p) != nil {
		return proof{}
	}
	return p
}

// proofs reports each mod that did not load in the latest session. That shows causes which no other check knows.
func (c *checker) proofs() {
	if c.lockedDown || c.lacksMods || !smallfile.Writable(c.stateDir()) {
		return // the cause has been named, or no mod could leave its proof
	}
	latest := c.latestSession()
	for _, mod := range slices.Concat(c.ownMods, c.ownSessionMod()) {
		script, _ := smallfile.Read(mod.script, jsonfile.Limit)
		info, err := os.Stat(mod.script)
		if err != nil || !bytes.Contains(script, []byte("leaveProof(on")) {
			continue // a mod of an earlier release leaves no proof
		}
		p := c.readProof(mod.folder)
		switch {
		case !latest.began.After(info.ModTime()):
			c.Pass("no session has run here since the mod %s was written, so it is not yet known to load", mod.folder)
		case p.Session == latest.id || p.Time.After(latest.began):
			c.Pass("the mod %s loaded at %s", mod.folder, p.Time.Local().Format("2006-01-02 15:04"))
		default:
			c.notLoaded(mod, latest)
		}
	}
}

// ownSessionMod returns the mod of /downshift, which belongs to no tool, unless it is absent or the user has disabled it.
func (c *checker) ownSessionMod() []ownMod {
	if on, _ := c.setting("enabledPlugins", setup.SessionMod+"@skills-dir"); on != nil && !on.True() {
		return nil
	}
	for _, scope := range c.modScopes() {
		script := setup.SessionModFiles(scope.dir, "")[0].Path
		if _, err := os.Stat(script); err == nil {
			return []ownMod{{folder: setup.SessionMod, script: script}}
		}
	}
	return nil
}

func (c *checker) notLoaded(mod ownMod, s session) {
	severity, loss := checkup.Warning, modLosses[mod.tool]
	switch mod.folder {
	case setup.RestoreMod:
		loss = restoreLoss
	case setup.SessionMod:
		loss = sessionModLoss
	case tools.Redact.Binary(), tools.Cache.Binary():
		severity = checkup.Failure
	}
	c.Add(severity, "Start a new session here, without --bare or --safe-mode, and send a prompt. "+
		"If this stays, claude --debug logs why; your organisation's server can forbid mods too",
		"the mod %s did not load in the session of %s, on version %s, so %s",
		mod.folder, s.began.Local().Format("2006-01-02 15:04"), s.version, loss)
}

var notInFolderName = regexp.MustCompile(`[^a-zA-Z0-9]`)

// latestSession returns the session that began last in the directory, of those in which a model has answered.
// Sessions elsewhere say nothing, because they had other settings.
func (c *checker) latestSession() (latest session) {
	dir, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return session{}
	}
	folder := filepath.Join(claude.Dir(), "projects", notInFolderName.ReplaceAllString(dir, "-"))
	entries, _ := os.ReadDir(folder) // without the folder no session has run
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || filepath.Ext(entry.Name()) != ".jsonl" || info.ModTime().Before(latest.began) {
			continue
		}
		if s := readSession(filepath.Join(folder, entry.Name())); s.began.After(latest.began) {
			latest = s
		}
	}
	return latest
}

// readSession reads a transcript up to its first answer. It returns the zero session if it finds none near the start.
func readSession(path string) session {
	f, err := os.Open(path)
	if err != nil {
		return session{}
	}
	defer f.Close()
	s := session{id: strings.TrimSuffix(filepath.Base(path), ".jsonl")}
	rows := json.NewDecoder(io.LimitReader(f, 4<<20))
	for {
		var row struct {
			Type      string    `json:"type"`
			Version   string    `json:"version"`
			Timestamp time.Time `json:"timestamp"`
		}
		if rows.Decode(&row) != nil {
			return session{}
		}
		if s.began.IsZero() {
			s.began = row.Timestamp
		}
		if row.Type == "assistant" {
			s.version = row.Version
			return s
		}
	}
}
