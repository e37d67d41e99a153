package setup

import (
	"strings"

	"github.com/tailscale/hujson"

	"downshift/pkg/jsonc"
	"downshift/pkg/secrets"
)

const (
	hiddenValue = "[hidden]"
	// shortestSecret leaves a switch such as "1" or "true" readable.
	shortestSecret = 6
)

// secretHolders are the keys under which clients' settings keep credentials, by whatever name the user gave them.
var secretHolders = []string{"env", "environment", "headers"}

// withoutSecrets returns a file's text as a diff may show it. People paste a dry run into bug reports, and agents run it.
func withoutSecrets(text []byte) string {
	if doc, err := jsonc.Open("", text); err == nil && len(text) > 0 {
		for value := range doc.Root.All() {
			for _, key := range secretHolders {
				holder, _ := jsonc.Find(value, key)
				hideStrings(holder)
			}
		}
		text = doc.Bytes()
	}
	return secrets.Mask(string(text), hiddenValue)
}

// hideStrings replaces each string in an object that is long enough to be a secret.
func hideStrings(holder *hujson.Value) {
	if holder == nil {
		return
	}
	object, ok := holder.Value.(*hujson.Object)
	if !ok {
		return
	}
	for i := range object.Members {
		value := &object.Members[i].Value
		if len(strings.TrimSpace(jsonc.Text(value))) >= shortestSecret {
			value.Value = hujson.String(hiddenValue)
		}
	}
}
