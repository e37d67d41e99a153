package docs

import (
	"os/exec"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// Each driver loads the script in $1 and prints what its shell offers at the end of the line in $2.
var completers = map[string]string{
	"bash": `. "$1"; read -ra COMP_WORDS <<<"${2/=/ = }"; [[ $2 == *' ' ]] && COMP_WORDS+=(''); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_${COMP_WORDS[0]//-/_}; echo "${COMPREPLY[*]:-$(compgen -f -- "${COMP_WORDS[COMP_CWORD]}")}"`,
	"zsh": `compdef() { }; _files() { print $PREFIX*(N) }; compset() { local rest=${PREFIX##${~@[-1]}}; done+=${PREFIX%$rest}; PREFIX=$rest }
		compadd() { shift; set -- ${(M)@:#$PREFIX*}; (($#)) && print -r -- ${done#*=}${^@} }
		. "$1"; words=("${(@s: :)2}"); CURRENT=$#words; PREFIX=$words[-1]; _$words[1]`,
	"fish": `source $argv[2]; complete -C $argv[3] | cut -f 1 | string replace -r '.*=' ''`,
}

func TestCompletion(t *testing.T) {
	for shell, driver := range completers {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip("not installed")
			}
			w := world.New(t)
			w.Write("laptop.json", "")
			for line, want := range map[string]string{
				"ds-route ex":                    "explain",
				"ds-route explain --pa":          "--parent",
				"ds-route hook --harness gem":    "gemini-cli",
				"ds-stash se":                    "search",
				"ds-stats --days 3 --format pro": "prometheus",
				"ds-setup --dry-run --unin":      "--uninstall",
				"ds-compact completion z":        "zsh",
				"ds-doctor --js":                 "--json",
				"ds-redact fil":                  "filter",
				"ds-guard explain --j":           "--json",
				"ds-stats --merge ":              "laptop.json",
				"ds-route replay ":               "laptop.json",
				"ds-stats --format=pro":          "prometheus",
				"ds-setup --with redact,st":      "redact,stash",
			} {
				binary, _, _ := strings.Cut(line, " ")
				w.Write("~/script", w.Output("", binary, "completion", shell))
				w.Write("~/bin/"+binary, "#!/bin/sh\necho it must not run\n")
				if got, stderr, _ := w.Exec("", nil, program, "-c", driver, shell, w.Path("~/script"), line); strings.TrimSpace(got) != want {
					t.Errorf("%q: got %q, want %q\n%s", line, got, want, stderr)
				}
			}
		})
	}
}
