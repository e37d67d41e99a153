package secrets

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

const twelveWords = "otter lake violin ¦brick monkey sample author ¦cloud ginger ladder ¦pencil walnut"

// formCases have a value in a form other than name=value.
var formCases = []string{
	"A=1\x00API_TOKEN=«‹h32›»\x00B=2", `{"env":"A=1\u0000API_TOKEN=«‹h32›»\u0000B=2"}`, "tool\x00--password\x00«‹a12›»\x00run",
	`env["API_TOKEN"] || '«‹h32›»'`, `Deno.env.get("APP_SECRET") ?? "«‹h32›»"`, `getenv('DB_PASSWORD') ?: '«Otter¦Lake77»';`,
	`os.getenv("API_KEY") or "«‹h32›»"`, `env::var("API_KEY").unwrap_or("«‹h32›»".into())`, `opts.token||"«‹h32›»"`,
	"API_TOKEN ?= «‹h32›»", "API_TOKEN ::= «‹h32›»", "API_TOKEN :::= «‹h32›»", `$token .= "«‹h32›»";`, `@token ||= "«‹h32›»"`,
	"<password>\r\n\t«‹a14›»\r\n</password>", "<password>«‹a14›»\n</password>", "<password> «‹a14›» </password>",
	"  3\t<apiKey>\n  4\t  «‹h32›»\n", `<password kind="plain">«‹a14›»</password>`, "<secret><![CDATA[«‹a14›»]]></secret>",
	"<key>API_TOKEN</key>\n<string>«‹h32›»</string>", "<name>db.password</name><value>«‹a12›»</value>",
	`define(  "AUTH_TOKEN",  "«‹h32›»" );`,
	"┃ API key ┃ «‹h32›» ┃ prod ┃", " db_password | «Otter¦Lake77»", "| `API_TOKEN` | `«‹h32›»` |",
	"| user | password |\n|---|---|\n| app | «‹a16›» |\n| web | «Otter¦Lake77» |\n\n| web | Release77 |",
	`{"Type": "SecureString", "Value": "«‹a12›»"}`, `ConvertTo-SecureString "«Otter¦Lake77»" -AsPlainText`,
	"*:*:*:app:«‹a12›»", "db:5433:shop:app:«‹a6›\\:‹a6›»", ".pgpass:2:db.internal:25060:shop:app:«‹a12›»\r\n",
	`password: "«otter monkey ¦violin»"`, `"passphrase": "«Otter Lake ¦Violin»"`, `APP_SECRET='«otter lake ¦violin brick»'`,
	"MNEMONIC=«" + twelveWords + "»", `"seedPhrase": "«` + twelveWords + `»",`,
	`password = "«otter ¦violin»"`, `GPG_PASSPHRASE='«Otter ¦Violin»'`, `"dbPassword": "«Otter ¦lake77»"`,
	"USER   PASSWORD       AGE\napp    «‹a12›»   3d\nweb    «Otter¦Lake77»    5d\n\nweb    Release77",
	"Name  Api Key\n----  -------\nmail  «‹h32›»\r\ncafé  «‹h30›»", "TOKEN                     TTL\n«‹s6›.‹s16›»   23h",
	"env.JWT_SECRET ||\n  '«‹h32›»'", "env.API_KEY\r\n  ?? '«‹h32›»'", `$ENV{DB_PASSWORD} // "«‹a12›»"`, `$ENV{'API_KEY'} || '«‹h32›»'`,
	`cmp.Or(os.Getenv("API_KEY"), "«‹h32›»")`, `define ( "API_TOKEN" , "«‹h32›»" );`,
	"wss://sepolia.infura.io/ws/v3/«‹h32›»", "https://a-b.quiknode.pro/«‹h40›/»",
}

// harmlessCases only look like values, or like the forms above.
var harmlessCases = []string{
	"API_TOKEN=\x00BUILD=‹h32›\x00", `env.COMMIT || "‹h40›"`, `env.API_KEY || "your-key-here"`, `user.password ?? "unknown"`,
	"TOKEN_FILE ?= build/token2", "password += suffix2", "<commit>\n  ‹h40›\n</commit>", "</password>\n  Release77",
	"<password>\n  ${env.DB_PASSWORD}\n</password>", "List<Token> tokens2", `define( 'DB_NAME', 'shop2024' );`,
	"| API_TOKEN | string | the token |", "| commit | ‹h40› |", "cat password | sha1sum2", "| Secret | Use |\n|---|---|\n| S3_BUCKET | x |",
	"cache:2024:orders:eu:batch17", "main.go:12:case:a:value12", `password: "must be at least 8 characters"`, `"password": "Mot de passe"`,
	`password: "is too short"`, "mnemonic: " + strings.Repeat("test ", 11) + "junk", "https://docs.infura.io/v3/getting-started",
	`password: "TestPassword123!"`, "JWT_SECRET=mock_jwt_secret_for_ci_2", "postgres://app:test-db-pass-1@db/shop",
	"a@test.org b@contoso.com", "/plugin enable tools@shop.dev", "dns 1.0.0.1 208.67.222.222 2001:4860:4860::8888",
	"API_TOKEN  2026-01-02T03:04:05+01:00", "   > Some.Package    13.40.2.7    13.41.0.2", "a **two-pass compiler** is",
	"**Password Requirements**: 8", "open /etc/passwd attempt=12", "curl x; tool -u https://app.internal:8443/v1",
	`<path d='m3 4 45.33.2.1 7z'/>`, `icon: "M3 4l2 5 45.33.2.1 7 8z"`, "deleted task:‹a28›", `etag W/"‹a30›"`,
	`password: "too short"`, `"password": "Nueva clave"`, `password: "hashed text"`, `pass: "dead stores"`,
	"NAME   READY   SECRET         AGE\nweb    True    web-tls-2024   3d", "TOKEN ID   COMMIT\n‹h8›   ‹h40›",
	"Name   Token\nKind   Uint8Reader2", "USER   PASSWORD\nDone in 2s, Release77",
	"userIds: [\n  '‹a28›',\n  '‹a28›'\n]", `"ids": ["‹a28›", "‹a28›"]`,
}

func TestFindsValuesInOtherForms(t *testing.T) { check(t, formCases...) }

func TestLeavesHarmlessValues(t *testing.T) { check(t, harmlessCases...) }

func TestHidesWhatIsOnlyNearlyHarmless(t *testing.T) {
	check(t, "KEY=«sk_te¦st_‹a24›»", "password=«test-password-‹a8›»", "password=«latest-¦secret-77»", "password=«Test-¦Otter-2024»",
		"«kim@test.corp.io» «kim@acme-tools.com»", "plugin by «kim@shop.dev»", "nameserver «8.8.8.9»", "password=«2026-01-02T‹a6›»",
		"  > Gateway  «45.33.2.1»", "db-pass «‹a12›»", "DB_PASS «Otter¦Lake77**»", "curl -u http:«‹a12›» localhost",
		`<path d="M3 4z" data-host="«45.33.2.1»"/>`, "alice:«‹a32›»", "account:«‹a32›»", "ids: [\n  'a'\n]\n'«‹a32›»'",
		"keys: [\n  '«‹a40›»'\n]", "sessionIds: [\n  '«‹a32›»'\n]", "https://app.internal/?session=«‹h8›-‹h4›-‹h4›-‹h4›-‹h12›»")
}

// widen spells ASCII text in UTF-16, with before and after as the bytes on either side of each character.
func widen(text, before, after string) string {
	return before + strings.Join(strings.Split(text, ""), after+before) + after
}

func TestUTF16HasTheSameValues(t *testing.T) {
	o := DefaultOptions()
	values := func(text string) (found []string) {
		for _, m := range Find(text, &o) {
			found = append(found, strings.NewReplacer("\x00", "", escapedNUL, "").Replace(text[m.Start:m.End]))
		}
		return found
	}
	for _, template := range slices.Concat(namedCases, cookieCases, addressCases, blockCases, formCases, harmlessCases) {
		text := unmark.Replace(fake(template))
		if !isASCII(text) {
			continue
		}
		for _, wide := range []string{"\xff\xfe" + widen(text, "", "\x00"), widen(text, "\x00", "")} {
			if got, want := values(wide), values(text); !slices.Equal(got, want) {
				t.Errorf("%q:\n got %q\nwant %q", text, got, want)
			}
			if stream(wide, 3) != hide(wide) {
				t.Errorf("%q: chunking matters", text)
			}
		}
	}
	value := fake("‹h32›")
	inJSON, _ := json.Marshal(widen(`token="`+value+"\"\r\n", "", "\x00"))
	if got := values(string(inJSON)); !slices.Equal(got, []string{value}) || !json.Valid([]byte(hide(string(inJSON)))) {
		t.Errorf("in JSON: got %q", got)
	}
}
