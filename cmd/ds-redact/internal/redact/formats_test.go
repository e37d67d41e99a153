package redact

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/joho/godotenv"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"downshift/cmd/ds-redact/internal/vault"
	"downshift/pkg/hook"
	"downshift/pkg/secrets"
)

// A parser returns the value of "p" in a file's text.
type parser func(text string) (string, error)

func byUnmarshal(unmarshal func([]byte, any) error) parser {
	return func(text string) (string, error) {
		var file struct {
			P string `json:"p" yaml:"p" toml:"p" xml:"p"`
		}
		err := unmarshal([]byte(text), &file)
		return file.P, err
	}
}

func byShell(shell string) parser {
	return func(text string) (string, error) {
		out, err := exec.Command(shell, "-c", text+"\nprintf %s \"$p\"").Output()
		return string(out), err
	}
}

// andThen reads the value that one parser finds with another.
func (first parser) andThen(second parser) parser {
	return func(text string) (string, error) {
		inner, err := first(text)
		if err != nil {
			return "", err
		}
		return second(inner)
	}
}

var (
	fromJSON = byUnmarshal(json.Unmarshal)
	fromYAML = byUnmarshal(yaml.Unmarshal)
	fromTOML = byUnmarshal(toml.Unmarshal)
	fromXML  = byUnmarshal(xml.Unmarshal)
	fromSh   = byShell("sh")
	fromBash = byShell("bash")
)

// fromEnv reads a .env file both as a library and as a shell does.
func fromEnv(text string) (string, error) {
	variables, err := godotenv.Unmarshal(text)
	if sourced, _ := fromSh(text); sourced != variables["p"] {
		return "", fmt.Errorf("sh reads %q and godotenv %q", sourced, variables["p"])
	}
	return variables["p"], err
}

func fromURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil {
		return "", err
	}
	password, _ := u.User.Password()
	return password + u.Query().Get("key"), nil
}

func asText(text string) (string, error) { return text, nil }

// A landing is a file, or a command that writes one, with § for a placeholder.
type landing struct {
	path, text string
	parse      parser
	want       string // what the parser finds, with § for the value
	always     bool   // no value is refused
}

var fileLandings = []landing{
	{"a.json", `{"a": "\"", "p": "§"}`, fromJSON, "§", true},
	{"a.json", `{"p": "db://u:§@h/x"}`, fromJSON.andThen(fromURL), "§", true},
	{"a.json", `{"p": "{\"p\": \"§\"}"}`, fromJSON.andThen(fromJSON), "§", true},
	{".apprc", `{"p": "a §"}`, fromJSON, "a §", true},
	{"a.yaml", "a: it's\np: § # c\n", fromYAML, "§", true},
	{"a.yaml", "{a: 1, p: §}", fromYAML, "§", true},
	{"a.yaml", "p: A=§\n", fromYAML, "A=§", false},
	{"a.yaml", "{p: A=§}", fromYAML, "A=§", false},
	{"a.yaml", "p: '§'\n", fromYAML, "§", true},
	{"a.yaml", "p: 'a\n  § b'\n", fromYAML, "a § b", false},
	{"a.yaml", "p: \"a\n  §\n  b\"\n", fromYAML, "a § b", true},
	{"a.yaml", "p: |\n  §\n  b: §\na: 1\n", fromYAML, "§\nb: §\n", false},
	{"a.yaml", "p: >-\n  a\n  §\n  b\n", fromYAML, "a § b", false},
	{"a.yaml", "p: https://h/?key=§\n", fromYAML.andThen(fromURL), "§", true},
	{"a.toml", "# it's\np = \"§\"\n", fromTOML, "§", true},
	{"a.toml", "p = '§'\n", fromTOML, "§", true},
	{"a.toml", "p = 'a §'\n", fromTOML, "a §", false},
	{"a.toml", "p = \"\"\"\na\\\n  §\"\"\"\n", fromTOML, "a§", true},
	{"a.toml", "p = '''\n§'''\n", fromTOML, "§", false},
	{"a.xml", "<a><p>§</p></a>", fromXML, "§", true},
	{"a.sh", "# it's\np=a§", fromSh, "a§", true},
	{"a.sh", `p='§'"§"`, fromSh, "§§", true},
	{"a.sh", `p=$'\t§'`, fromBash, "\t§", true},
	{"a.sh", `p="$(printf %s. §)"`, fromSh, "§.", true},
	{"a.sh", "p=`printf %s. §`${none:-\"§\"}", fromSh, "§.§", false},
	{"a.sh", "p=$(cat <<E\n§.\nE\n)", fromBash, "§.", false},
	{"run", "#!/bin/sh\np=$(cat <<'E'\n§.\nE\n)", fromSh, "§.", false},
	{"a.sh", `p='{"p": "§"}'`, fromSh.andThen(fromJSON), "§", true},
	{".env", "# it's\np=§\n", fromEnv, "§", false},
	{".env.local", "export p=\"§\"\n", fromEnv, "§", false},
	{"a.env", "p='a §'\n", fromEnv, "a §", false},
	{".env", "p=a§\n", fromEnv, "a§", false},
	{".env", "p=db://u:§@h/x\n", parser(fromEnv).andThen(fromURL), "§", true},
	{"password", "§", asText, "§", true},
}

var commandLandings = []landing{
	{"a.json", "cat > a.json <<E\n{\"p\": \"§\"}\nE", fromJSON, "§", true},
	{"a.yaml", "cat <<'E' | tee a.yaml >/dev/null\np: §\nE", fromYAML, "§", true},
	{"a.json", `echo "{\"p\":\"§\"}" > a.json`, fromJSON, "§", false},
	{"a.toml", `printf 'p = "%s"\n' § > a.toml`, fromTOML, "§", true},
	{"a.json", `: §; printf '{"p": "§"}' > a.json`, fromJSON, "§", true},
	{".env", `{ echo a=1; printf '%s\n' p=§; } > .env`, fromEnv, "§", false},
	{"a.sh", `tee a.sh <<< 'p="§"'`, fromSh, "§", true},
	{"sent", `send() { printf %s "$2" > sent; }; send -d '{"p":"§"}'`, fromJSON, "§", true},
	{"sent", `curl() { printf '?%s' "$2" > sent; }; curl -d 'a=1&key=§'`, fromURL, "§", true},
}

// randomValues returns the same values in each run. Few characters in each make those that a place can hold common.
func randomValues(count int) (values []string) {
	random := rand.New(rand.NewPCG(17, 1))
	pieces := append(strings.Split("\"'\\$`#\n\t :,&<{}[]%!*-=@/é;|", ""), `\\`, `\n`, "''", ": ", " #", "${a}", "$(a)", "\u2028")
	for range count {
		parts := []string{"k" + fmt.Sprint(random.IntN(1e6)), "Zq"}
		for range 1 + random.IntN(3) {
			parts = append(parts, pieces[random.IntN(len(pieces))])
		}
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		if value := strings.Join(parts, ""); !strings.HasSuffix(value, "\n") {
			values = append(values, value)
		}
	}
	return values
}

// store puts a value into the vault, as if a program had printed it alone, and returns its placeholder.
func (f *fixture) store(text string) string {
	v, err := vault.Open(testSession, 0)
	f.must(err)
	f.must(v.Add([]vault.Value{{Text: text}}))
	f.must(v.AddReadings([]vault.Reading{{Text: text, Means: text}}))
	return v.Placeholder(vault.Value{Text: text})
}

// see returns what the model reads for a tool's output.
func (f *fixture) see(output string) string {
	reply := Hook(f.event(hook.Event{Kind: hook.AfterTool}, texts(output)))
	f.must(reply.Fault)
	if reply.Texts == nil {
		return output
	}
	return reply.Texts[0]
}

// run sends a call that is approved, and runs the command that it gets back. Its error is the reason of a refusal.
func (f *fixture) run(c call) error {
	f.t.Helper()
	reply := Hook(f.event(pluginRuns, c))
	f.must(reply.Fault)
	if reply.Objection != nil {
		return errors.New(reply.Objection.Reason)
	}
	if c.shell != nil {
		f.must(exec.Command("bash", "-c", reply.Command).Run())
	}
	return nil
}

func (f *fixture) read(path string) string {
	f.t.Helper()
	text, err := os.ReadFile(path)
	f.must(err)
	return string(text)
}

// land restores a placeholder at a landing, checks what the parser reads, and reports whether it was not refused.
func (f *fixture) land(l landing, c func(text string) call, placeholder, value string) bool {
	f.t.Helper()
	f.must(os.RemoveAll(l.path))
	if err := f.run(c(strings.ReplaceAll(l.text, "§", placeholder))); err != nil {
		if _, statErr := os.Stat(l.path); l.always || statErr == nil {
			f.t.Errorf("%q in %q: %v", value, l.text, err)
		}
		return false
	}
	if got, err := l.parse(f.read(l.path)); err != nil || got != strings.ReplaceAll(l.want, "§", value) {
		f.t.Errorf("%q in %q became %q, which reads as %q, %v", value, l.text, f.read(l.path), got, err)
	}
	return true
}

func (l landing) write(text string) call { return write(l.path, text) }

func needShells(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("no bash")
	}
}

func TestRandomValuesAreReadBackByEachFormatsParser(t *testing.T) {
	needShells(t)
	f := newFixture(t, "")
	check := func(l landing, c func(string) call, values []string) {
		const plain = "aB3-x_Z.9+q/=="
		if !f.land(l, c, f.store(plain), plain) {
			t.Errorf("%q refuses a plain value", l.text)
		}
		for _, value := range values {
			f.land(l, c, f.store(value), value)
		}
	}
	for _, l := range fileLandings {
		check(l, l.write, append(randomValues(30), "00123456"))
	}
	for _, l := range commandLandings {
		check(l, command, randomValues(10))
	}
}

func TestNodeReadsTheSameEnvFile(t *testing.T) {
	const program = `console.log(JSON.stringify(util.parseEnv(fs.readFileSync(".env", "utf8"))))`
	if exec.Command("node", "-e", "util.parseEnv('a=1')").Run() != nil {
		t.Skip("no node with util.parseEnv")
	}
	f := newFixture(t, "")
	file := ""
	want := map[string]string{}
	for i, value := range randomValues(100) {
		name := fmt.Sprint("P", i)
		if f.run(write("one.env", name+"="+f.store(value)+"\n")) == nil {
			file += f.read("one.env")
			want[name] = value
		}
	}
	f.write(".env", file)
	out, err := exec.Command("node", "-e", program).Output()
	f.must(err)
	var got map[string]string
	f.must(json.Unmarshal(out, &got))
	for name, value := range want {
		if got[name] != value {
			t.Errorf("node reads %q as %q", value, got[name])
		}
	}
	if len(want) < 70 {
		t.Errorf("only %d values were written", len(want))
	}
}

func TestAValueFromAnEscapedFormIsRestoredToWhatItMeans(t *testing.T) {
	needShells(t)
	inJSON := func(value string) string {
		text, _ := json.Marshal(value)
		return strings.ReplaceAll(string(text), "/", `\/`)
	}
	replacing := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	inXML := func(value string) string {
		var text strings.Builder
		_ = xml.EscapeText(&text, []byte(value))
		return text.String()
	}
	sources := []struct {
		path, text string
		escape     func(string) string
		signs      string
	}{
		{"s.json", `{"password": §}`, inJSON, `"\&/<$'`},
		{"s.json", `{"body": §}`, func(value string) string { return inJSON(`{"password":` + inJSON(value) + "}") }, `"\&/`},
		{"s.yaml", "password: §\n", inJSON, `"\&$`},
		{"s.yaml", "password: '§'\n", replacing("'", "''"), `'$#`},
		{"s.toml", "password = \"§\"\n", replacing(`\`, `\\`, `"`, `\"`), `"\$`},
		{"s.sh", "export DB_PASSWORD='§'\n", replacing("'", `'\''`), `'\$`},
		{"s.sh", "DB_PASSWORD=\"§\"\n", replacing(`\`, `\\`, `"`, `\"`, "$", `\$`), `"\$`},
		{"s.env", "URL=postgres://app:§@db/shop\n", url.QueryEscape, `@/:#$`},
		{"s.xml", "<password>§</password>\n", inXML, `&<"`},
	}
	random := rand.New(rand.NewPCG(17, 2))
	f := newFixture(t, "")
	for _, source := range sources {
		for range 4 {
			sign := func() byte { return source.signs[random.IntN(len(source.signs))] }
			value := fmt.Sprintf("Xk%dmP%cZw%d%cqL7", 1e4+random.IntN(9e4), sign(), random.IntN(1e4), sign())
			text := strings.ReplaceAll(source.text, "§", source.escape(value))
			seen := f.see(text)
			found := secrets.Placeholders(seen)
			if len(found) != 1 || strings.Contains(seen, "qL7") {
				t.Errorf("%q is seen as %q", text, seen)
				continue
			}
			placeholder := seen[found[0].Start:found[0].End]
			for _, l := range []landing{fileLandings[0], fileLandings[4], fileLandings[len(fileLandings)-1]} {
				f.land(l, l.write, placeholder, value)
			}
			f.land(landing{"out", "printf %s § > out", asText, "§", true}, command, placeholder, value)
			if printed := f.see("got " + value); strings.Contains(printed, "Zw") {
				t.Errorf("what %q means is not hidden: %q", text, printed)
			}
			f.write(source.path, text)
			f.must(f.run(write(source.path, seen+"\n")))
			f.wantFile(source.path, text+"\n")
		}
	}
}
