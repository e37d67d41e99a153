package oldhome

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"strings"
)

// Every recording was made from the values in this file, so none of them may change.

// The names in [Recording.Answers].
const (
	StatsAnswer  = "stats.json"   // from StatsLine
	FilterAnswer = "filter.txt"   // from "ds-redact filter", given PrivateText
	StashAnswer  = "stashed.json" // from StashListLine
)

// The commands whose output is recorded.
const (
	StatsLine     = "ds-stats --json"
	StashListLine = "ds-stash list --all --json"
)

// KeyFile is the redaction key's place in a home. It is never saved, because a key is a secret.
const KeyFile = ".downshift/redact.key"

// OpenSession is the session that has not ended when a home is saved, so its vault is still there.
const OpenSession = "open-session"

// Address is the value in that vault.
const Address = "ada@analytical-engines.org"

// Elsewhere is the working directory of the calls whose directory is kept in a database or a hash, where no test could
// rewrite it. It does not exist.
const Elsewhere = "/no/such/project"

// Key returns the redaction key of every recording.
func Key() string {
	key := make([]byte, 32)
	for i := range key {
		key[i] = byte(i)
	}
	return string(key)
}

// Token returns a made-up value in the shape of a GitHub token.
func Token() string {
	digest := sha256.Sum256([]byte("a made-up token"))
	letters := strings.NewReplacer("+", "a", "/", "b").Replace(base64.StdEncoding.EncodeToString(digest[:]))
	return "gh" + "p_" + letters[:36]
}

// PrivateText has one value of each kind that ds-redact hides.
func PrivateText() string {
	return "GITHUB_TOKEN=" + Token() + "\nWrite to " + Address + "\nThe server is at 93.184.216.34\n"
}

// BigLog returns the text that is stashed.
func BigLog() string {
	var log strings.Builder
	for i := range 400 {
		fmt.Fprintf(&log, "2026-01-01T00:00:00Z INFO served /items/%d in 3ms\n", i)
	}
	return log.String() + "FATAL the disk is full\n"
}

// testRun returns the output of a passing "go test -v".
func testRun() string {
	var out strings.Builder
	for i := range 40 {
		fmt.Fprintf(&out, "=== RUN   TestCase%d\n--- PASS: TestCase%d (0.00s)\n", i, i)
	}
	return out.String() + "PASS\nok  \tshop\t0.01s\n"
}
