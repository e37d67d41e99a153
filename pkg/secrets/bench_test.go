package secrets

import (
	"fmt"
	"go/build"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func measure(b *testing.B, name, text string) {
	b.Run(name, func(b *testing.B) {
		o := DefaultOptions()
		b.SetBytes(int64(len(text)))
		for b.Loop() {
			Find(text, &o)
		}
	})
}

func BenchmarkSource(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	if err != nil {
		b.Skip(err)
	}
	measure(b, "file", string(source))
	measure(b, "2KB", string(source[20000:22048]))
}

// BenchmarkHostile shows that the speed does not fall as an input grows.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"‹a61›", "=", "@", `\`, " ", "a@", "a.", "1.", "2abc:", "SG.", "-eyJ", "password=", "token='(", "password a1", "://a:", "\x1b[",
		"-----BEGIN ", beginKey, "‹b64›\n", "[REDACTED-", "password=‹a12› ", " -u a", ",'", "Basic ",
		"Cookie:a=", "Cookie: a=b; ", "echo 'sudo -", "echo a|sudo -S ", "<<<sudo -",
		"a\x00", "|token", "token||'", "<token>", "<token><![CDATA[", "seed=otter ", "45.33.2.1 ", "a:*:", "token or '",
	} {
		for _, size := range []int{64 << 10, 512 << 10} {
			filled := fake(unit)
			measure(b, fmt.Sprintf("%.14q,%dKB", unit, size>>10), strings.Repeat(filled, size/len(filled)))
		}
	}
}
