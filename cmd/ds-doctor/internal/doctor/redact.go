package doctor

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"downshift/pkg/config"
	"downshift/pkg/config/configfile"
	"downshift/pkg/install/checkup"
	"downshift/pkg/rawjson"
	"downshift/pkg/smallfile"
	"downshift/pkg/tools"
)

// The names of ds-redact's key, and of its vaults where the system has no place for them in memory.
const (
	keyFile   = "redact.key"
	vaultsDir = "vaults"
)

// redactKey checks the key, if there is one.
func (x exam) redactKey(stateDir string) {
	path := filepath.Join(stateDir, keyFile)
	key, err := smallfile.Read(path, 1<<10)
	switch {
	case smallfile.Missing(err):
		if _, err := os.Lstat(path); err == nil {
			x.Fail("Replace or delete "+path, "ds-redact's key is a link to nothing, so all text is withheld")
		}
	case err != nil:
		x.Fail("Delete "+path+", and ds-redact makes a new one", "ds-redact's key cannot be read, so all text is withheld: %v", err)
	case len(key) != config.RedactKeySize:
		x.Fail("Replace or delete "+path, "ds-redact's key is damaged, so all text is withheld")
	}
}

// redaction has ds-redact hide a secret on the user's own disks, which the clients' samples in the scratch home do not
// touch. A key or a vault that fails there fails in every client.
func (x exam) redaction() {
	program := x.Located[tools.Redact]
	stateDir, err := configfile.StateDir()
	if program == "" || err != nil { // either is reported elsewhere
		return
	}
	x.Topic = "Redaction"
	const fix = "Free space there or make it writable, or start the client with DOWNSHIFT_STATE_DIR (for the key) " +
		"or XDG_RUNTIME_DIR (for the vault) set to a directory that you can write"
	standIn, err := x.standInFor(stateDir)
	if standIn != "" {
		defer func() { _ = os.RemoveAll(standIn) }()
	}
	if err != nil {
		x.Fail(fix, "ds-redact cannot make its key in %s, so all text is withheld: %v", stateDir, err)
		return
	}
	if err := x.hideSample(program, standIn); err != nil {
		x.Fail(fix, "ds-redact cannot redact, so text is withheld: %s", strings.ReplaceAll(err.Error(), standIn, stateDir))
		return
	}
	vaults := filepath.Join(stateDir, vaultsDir)
	if _, err := os.Stat(filepath.Join(standIn, vaultsDir)); err == nil && !fitForVaults(vaults) {
		x.Fail("Delete "+vaults, "%s is not a private directory of yours, so all text is withheld", vaults)
		return
	}
	x.Pass("ds-redact's vault can keep a sample secret")
}

// standInFor makes a temporary state directory on the same disk as the real one, so that the sample leaves no key and
// no record. It has a key if the real one has.
func (x exam) standInFor(stateDir string) (string, error) {
	parent, err := filepath.Abs(stateDir)
	if err != nil {
		return "", err
	}
	for !exists(parent) && parent != filepath.Dir(parent) {
		parent = filepath.Dir(parent)
	}
	dir, err := os.MkdirTemp(parent, ".ds-doctor-")
	if !exists(filepath.Join(stateDir, keyFile)) {
		return dir, err
	}
	key := make([]byte, config.RedactKeySize)
	if err == nil && os.WriteFile(filepath.Join(dir, keyFile), key, 0o600) == nil {
		return dir, nil
	}
	// Once it has its key, ds-redact can do without writing there.
	_ = os.RemoveAll(dir)
	if dir, err = os.MkdirTemp(x.Scratch, "state"); err != nil {
		return "", err
	}
	return dir, os.WriteFile(filepath.Join(dir, keyFile), key, 0o600)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func fitForVaults(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil {
		return smallfile.Missing(err)
	}
	isPrivate := runtime.GOOS == "windows" || info.Mode().Perm() == 0o700
	return info.IsDir() && isPrivate && smallfile.Writable(dir)
}

// hideSample sends ds-redact a result with a secret, and then the end of that session, which deletes its vault.
func (x exam) hideSample(program, stateDir string) error {
	env := []string{"DOWNSHIFT_STATE_DIR=" + stateDir, "XDG_RUNTIME_DIR=" + os.Getenv("XDG_RUNTIME_DIR")}
	session := "ds-doctor-" + rand.Text()
	send := func(fields string) (string, error) {
		event := fmt.Sprintf(`{"session_id":%q,"cwd":%s,%s}`, session, rawjson.String(x.Scratch), fields)
		return x.RunWith(env, event, program, "hook")
	}
	out, err := send(fmt.Sprintf(`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":%q}`, checkup.Secret()))
	_, _ = send(`"hook_event_name":"SessionEnd"`)
	if err != nil || strings.Contains(out, checkup.HiddenSecret) {
		return err
	}
	return checkup.NoWork(tools.Redact, out)
}
