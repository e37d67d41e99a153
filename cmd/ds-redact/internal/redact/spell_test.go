package redact

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"downshift/pkg/hook"
)

func change(path, oldText, newText string) call {
	c := edit(oldText, newText)
	c.change.Path = path
	return c
}

func (f *fixture) wantRefusal(c call, why string) {
	f.t.Helper()
	if err := f.run(c); err == nil || !strings.Contains(err.Error(), why) {
		f.t.Errorf("%v: got %v, want a refusal with %q", c.texts, err, why)
	}
}

func TestTheWholeFileDecidesHowAnEditIsSpelled(t *testing.T) {
	f := newFixture(t, "")
	p := f.store(`Xk9"mP2$vL7q`)
	f.write("a.json", `{"p": "old"}`)
	f.send(commandHook, change("a.json", "old", p), outcome{texts: []string{"old", `Xk9\"mP2$vL7q`}, logged: loggedOne})
	f.must(f.run(change("a.json", "old", p)))
	if seen := f.see(f.read("a.json")); strings.Contains(seen, "mP2") {
		t.Errorf("the escaped value is seen: %s", seen)
	}
	f.must(f.run(change("a.json", `"p": "`+p+`"`, `"q": "`+p+`"`)))
	f.wantFile("a.json", `{"q": "Xk9\"mP2$vL7q"}`)

	f.write("a.sh", `a="old"; b='old'`)
	everywhere := f.event(pluginRuns, change("a.sh", "old", p))
	everywhere.Change.All = true
	f.check(Hook(everywhere), refusal("…Change them one at a time…"))

	f.write(".env", `P="old"`)
	f.wantRefusal(change(".env", "old", p), "whole value in ' quotes")
	f.must(f.run(change(".env", `"old"`, "'"+p+"'")))
	f.wantFile(".env", `P='Xk9"mP2$vL7q'`)
}

func TestAPatchIsSpelledLineByLine(t *testing.T) {
	f := newFixture(t, "")
	p := f.store(`Xk9"mP2$vL7q`)
	f.write("a.sh", `a='Xk9"mP2$vL7q'`+"\n")
	kept, added := "a='"+p+"'\n", `b="`+p+"\"\n"
	e := f.event(pluginOnlyEvent, call{tool: localTool, texts: texts("@@\n " + kept + "+" + added).texts})
	e.Patch = []hook.FileChange{{Path: "a.sh", New: added, Hunks: []hook.Hunk{{Old: kept, New: kept + added}}}}
	f.check(Hook(e), outcome{texts: []string{"@@\n a='Xk9\"mP2$vL7q'\n+b=\"Xk9\\\"mP2\\$vL7q\"\n"}, logged: loggedOne})
}

func TestAnUnclearValueStaysInItsFileUntilItIsPrintedAlone(t *testing.T) {
	f := newFixture(t, "")
	const value = `Xk9mP2\vL7qZw4`
	f.write(".env", "DB_PASSWORD="+value+"\n")
	p := strings.TrimPrefix(f.see("DB_PASSWORD="+value), "DB_PASSWORD=")
	f.must(f.run(write(".env", "A=1\nPASS="+p+"\n")))
	f.wantFile(".env", "A=1\nPASS="+value+"\n")
	f.wantRefusal(write("a.json", `"`+p+`"`), "Print the value alone")
	f.wantRefusal(command("login "+p), "Print the value alone")
	f.must(f.run(write("a.json", `"`+f.see(value)+`"`)))
	f.wantFile("a.json", `"Xk9mP2\\vL7qZw4"`)
}

func TestOtherFilesTakeOnlyWhatNeedsNoEscape(t *testing.T) {
	f := newFixture(t, "")
	for _, c := range []struct{ path, text, value, want string }{ // want is "" for a refusal
		{"a.py", `p = "§"`, "Xk9!m#P2&", `p = "Xk9!m#P2&"`},
		{"a.py", `p = "§"`, `Xk9"mP2`, ""},
		{"a.ini", "p = §", "Xk9;mP2", ""},
		{"a.ini", "url = db://u:§@h", "Xk9;mP2", "url = db://u:Xk9%3BmP2@h"},
		{"a.ini", "url = db://u:§@h", "Xk9%3BmP3", ""},
		{"a.yaml", "{{ if .on }}\np: §\n{{ end }}", "Xk9 #mP2", ""},
		{"ci.yaml", "run: login §", "Xk9$mP2", ""},
		{"a.sh", `sed "s/a/§/"`, "Xk9&mP2", ""},
		{"compose.yaml", "p: §", "Xk9$mP2", `p: "Xk9$$mP2"`},
		{"compose.yaml", "p: §", "Xk9$$mP2", ""},
		{"a.ini", "p = §", "Xk9Q~mP2", "p = Xk9Q~mP2"},
		{"a.json", `"Endpoint=sb://h/;Key=§"`, "Xk9+mP2/=", `"Endpoint=sb://h/;Key=Xk9+mP2/="`},
		{"a.json", `"Server=h;Password=§"`, "Xk9;mP2", ""},
		{"a.py", `p = '§'`, "Xk9$mP2(", `p = 'Xk9$mP2('`},
		{"a.php", `$p = "§";`, "Xk9$mP2(", ""},
		{"a.tf", `p = "§"`, "Xk9#mP2&", `p = "Xk9#mP2&"`},
		{"a.tf", `p = "§"`, "Xk9${mP2", ""},
		{"a.go", "p := `§`", "Xk9!mP2", "p := `Xk9!mP2`"},
		{"a.js", "p = `§`", "Xk9`mP2", ""},
		{"a.ini", "p = §", "Xk9!mP2*", "p = Xk9!mP2*"},
		{"php.ini", "p = §", "Xk9!mP2*", ""},
		{"a.properties", "db.p=§", "Xk9!mP2*", "db.p=Xk9!mP2*"},
		{"Dockerfile", "ENV P=§", "Xk9|mP2", "ENV P=Xk9|mP2"},
		{"Dockerfile", "RUN P=§", "Xk9|mP3", ""},
		{"a.yaml", "{{ if .on }}\np: §\n{{ end }}", "Xk9!mP2", "{{ if .on }}\np: Xk9!mP2\n{{ end }}"},
		{"a.yaml", "{{ if .on }}\np: §\n{{ end }}", "!Xk9mP2", ""},
		{"requirements.txt", "-i https://u:§@h/simple", "Xk9@mP2/", "-i https://u:Xk9%40mP2%2F@h/simple"},
		{"notes.md", "use `§`", "Xk9$mP2", "use `Xk9$mP2`"},
	} {
		written := write(c.path, strings.ReplaceAll(c.text, "§", f.store(c.value)))
		if c.want == "" {
			f.wantRefusal(written, "has special characters")
			continue
		}
		f.must(f.run(written))
		f.wantFile(c.path, c.want)
	}
}

func TestNoSpellingOfAPlaceholderReachesTheDisk(t *testing.T) {
	f := newFixture(t, "")
	p := f.expand("<token>")
	for _, pairs := range [][]string{
		{"[", `\[`, "]", `\]`}, {"-", `\-`}, {"[", "%5B", "]", "%5D", "-", "%2D"}, {"[", `\u005b`, "]", `\u005d`},
		{"[", "&#91;", "]", "&#93;", "-", "&#45;"}, {"REDACTED-SECRET", "redacted_secret"}, {"[", "", "]", ""}, {"-", "\u2011"},
	} {
		text := strings.NewReplacer(pairs...).Replace(p)
		f.write("notes.txt", "")
		f.wantRefusal(write("notes.txt", "token: "+text), "Write exactly "+p)
		f.wantRefusal(patch("notes.txt", text), "Write exactly "+p)
		f.wantRefusal(toolCall("mcp__fs__write", hook.Servers, "path", text), "would write the placeholder itself")
		if pairs[1] != `\[` {
			f.wantRefusal(command("echo '"+text+"' > notes.txt"), "Write exactly "+p)
		}
		f.write("notes.txt", text)
		f.must(f.run(write("notes.txt", "as before: "+text)))
	}
}

func TestCodeThatSpeaksOfRedactionIsNoPlaceholder(t *testing.T) {
	f := newFixture(t, "")
	for _, text := range []string{`redactedSecret = "0123abcd"`, `REDACTED_EMAIL = "abcdef12"`, "redacted_ip: 20240101"} {
		f.send(commandHook, write("a.py", text), outcome{})
		f.send(commandHook, command("echo '"+text+"'"), outcome{})
	}
	f.wantRefusal(write("a.py", strings.Trim(f.expand("<unknown>"), "[]")), "Write exactly")
}

func TestARestoredCommandPassesTheHookAgain(t *testing.T) {
	f := newFixture(t, "")
	restored := Hook(f.event(pluginRuns, command("login <token>"))).Command
	f.send(commandHook, command(restored), outcome{})
}

func TestMarkdownMayEscapeThePlaceholdersBrackets(t *testing.T) {
	f := newFixture(t, "")
	escaped := strings.NewReplacer("[", `\[`, "]", `\]`).Replace
	quoted := escaped(f.expand("<unknown>"))
	f.write("notes.md", quoted)
	f.must(f.run(write("notes.md", quoted+" "+escaped(f.expand("<token>")))))
	f.wantFile("notes.md", quoted+" {token}")
}

func TestAFileInUTF16KeepsItsEncoding(t *testing.T) {
	f := newFixture(t, "")
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		encoded := func(text string) string {
			data, _ := binary.Append(nil, order, utf16.Encode([]rune(f.expand(text))))
			return string(data)
		}
		f.write(testFile, encoded("\ufeffA=1\r\nB=é\r\n"))
		f.must(f.run(edit("A=1\nB", "A=<token>\nB")))
		f.wantFile(testFile, encoded("\ufeffA={token}\r\nB=é\r\n"))
		f.must(f.run(write(testFile, "C=<token>")))
		f.wantFile(testFile, encoded("\ufeffC={token}"))
		f.write(testFile, encoded("A=1\r\n"))
		f.wantRefusal(edit("A=1", "A=<token>"), "no byte order mark")
	}
}
