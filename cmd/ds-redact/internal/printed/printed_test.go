package printed

import (
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// fill makes up the values of a case.
func fill(text string) string {
	random := make([]byte, 40)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(random)
	return strings.NewReplacer("HEX", hex.EncodeToString(random[:20]), "SHA", hex.EncodeToString(random[20:]),
		"CHOSEN", "Otter"+"Lake77!").Replace(text)
}

// check requires that exactly what stands between « and » is found.
func check(t *testing.T, find func(source, text string) []string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		marked := fill(c[1])
		var want []string
		for _, part := range strings.Split(marked, "«")[1:] {
			value, _, _ := strings.Cut(part, "»")
			want = append(want, value)
		}
		got := find(c[0], strings.NewReplacer("«", "", "»", "").Replace(marked))
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", c[0], got, want)
		}
	}
}

func TestFindsWhatACommandPrints(t *testing.T) {
	check(t, ByCommand, [][2]string{
		{"gh auth token", "«HEX»\n"},
		{"cd app && /usr/bin/gh auth token 2>/dev/null || echo nothing1", "«HEX»"},
		{"pass show mail", "«sunflower»\nlogin: kim\nurl: mail.internal"},
		{"pass work/mail | head -1", "«otter violin brick»"},
		{"security find-generic-password -a user -s db -w", "«CHOSEN»"},
		{`op read "op://dev/db/password"`, "«CHOSEN»"},
		{"vault kv get -field=password secret/db", "«CHOSEN»"},
		{"aws --profile user ssm get-parameter --name /db --with-decryption --query Parameter.Value --output text", "«CHOSEN»"},
		{"aws secretsmanager get-secret-value --secret-id prod/db --query SecretString", `"«CHOSEN»"`},
		{"az keyvault secret show -n db", "{\n  \"id\": \"SHA\",\n  \"value\": \"«CHOSEN»\"\n}"},
		{"gcloud auth application-default print-access-token", "WARNING: no quota project\n«HEX»"},
		{"gcloud secrets versions access latest --secret=db", "«CHOSEN»"},
		{"kubectl -n shop get secret/db -o jsonpath='{.data.password}' | base64 -d; echo", "«CHOSEN»"},
		{"kubectl get secret db -ojson | jq -r .data.dsn | base64 --decode", "«HEX»"},
		{"op read op://dev/db/password", "«qZt" + "XeKvPw»"},
		{"printenv DB_PASSWORD", "«Otter{}" + "#Lake»"},
		{"printenv API_KEY", "«HEX»"},
		{"docker compose exec -T web printenv DB_PASSWORD", "«CHOSEN»"},
		{`ssh box 'sudo cat /run/secrets/mail'`, "«HEX»"},
		{`kubectl exec web -- sh -c 'echo $API_KEY'`, "«HEX»"},
		{"echo $DB_PASSWORD", "«sunflower»"},
		{`echo "using [${API_KEY}] at $HOST"; git rev-parse HEAD`, "using [«HEX»] at db1\nSHA"},
		{`printf 'got %s\n' "$API_KEY"`, "got «HEX»"},
		{`echo "${API_KEY:+yes}${API_KEY:-no}"`, "yes«HEX»"},
		{"T=$(gh auth token); echo $T", "«HEX»"},
		{"if [ -f .token ]; then cat .token; fi", "«HEX»"},
		{`cat "$TOKEN_FILE"`, "«HEX»"},
		{"cat db_password.txt; git rev-parse HEAD", "«CHOSEN»\nSHA"},
		{"git rev-parse HEAD; echo ---; cat ~/.vault-token", "SHA\n---\n«HEX»"},
		{"ls; gh auth token; ls", "notes2.txt\n«HEX»\nnotes2.txt"},
		{"curl -s localhost/login | jq -r .access_token", "«HEX»"},
		{"grep ^API_KEY= .env | cut -d= -f2", "«HEX»"},
	})
}

func TestLeavesOrdinaryOutput(t *testing.T) {
	check(t, ByCommand, [][2]string{
		{"git rev-parse HEAD", "SHA"},
		{"gh auth token", "no oauth token found for github.com"},
		{"gh auth token --help", "USAGE\n  gh auth token [flags]"},
		{"gh auth token | sha1sum | cut -c1-40", "SHA"},
		{"gh auth token > t; git rev-parse HEAD", "SHA"},
		{`curl -H "Authorization: $(gh auth token)" localhost/head`, "SHA"},
		{`git commit -qm "use gh auth token" && git rev-parse HEAD`, "SHA"},
		{"echo 'echo $API_KEY' 'release77'", "echo $API_KEY release77"},
		{"pass show mail", "Error: mail is not in the password store."},
		{"sudo grep pass notes", "passenger"},
		{"pass show work", "Personal\n├── mail\n└── bank"},
		{"security find-generic-password -s db", "attributes:"},
		{"echo ${DB_PASSWORD:-nothing}", "nothing"},
		{`echo "password: ${DB_PASSWORD:+configured}"`, "password: configured"},
		{"printenv DB_PASSWORD || echo absent", "absent"},
		{"echo $DB_PASSWORD", "changeme"},
		{"echo ${API_KEY:0:8}", "a1b2c3d4"},
		{"echo $PWD $GIT_SHA", "/srv/app2 SHA"},
		{"printenv SSH_KEY", "/home/kim/.ssh/id_ed25519"},
		{"npm config get _authToken", "undefined"},
		{"vault kv get -field=host secret/db", "db1.internal"},
		{"kubectl get secret app-secret -o jsonpath={.data.username} | base64 -d", "shop_user1"},
		{"kubectl get secrets -o name", "tls-2024"},
		{"aws ssm get-parameter --name /ami --query Parameter.Value --output text", "ami-0a1b2c3d4e5f"},
		{"aws secretsmanager get-secret-value --secret-id db --query SecretString --output text", `{"host":"db1","port":5432}`},
		{"cat ~/.aws/credentials", "[profile2]\nregion=us-east-1"},
		{"cat .secrets", "APP_PORT=3000"},
		{"cat token.txt", "TOKEN=SHA"}, // the detector hides this, and leaves the name
		{"cat /etc/passwd", "root:x:0:0:root:/root:/bin/bash"},
		{"grep -rn SECRET_KEY . | cut -c1-100", "a.py:3:SECRET_KEY"},
		{"grep -r API_KEY . | cut -d: -f 1", "oauth2Client.py"},
		{"cat token.go", "package1"},
		{"cat tls.key", "-----BEGIN PUBLIC KEY-----\nSHA\n-----END PUBLIC KEY-----"},
		{"echo 'unclosed $API_KEY", "SHA"},
	})
}

func TestFindsWhatAFileHolds(t *testing.T) {
	check(t, InFile, [][2]string{
		{"/home/kim/.vault-token", "«HEX»\n"},
		{`C:\app\config\master.key`, "«HEX»\r\n"},
		{"/app/.git/ORIG_HEAD", "SHA\n"},
	})
}

func FuzzByCommand(f *testing.F) {
	f.Add(`sudo sh -c 'printf "%s %s" "${API_KEY:+x}" $(pass a) | cut -c1'`, "x y\n")
	f.Fuzz(func(t *testing.T, line, text string) {
		for _, value := range ByCommand(line, text) {
			if value == "" || !strings.Contains(text, value) {
				t.Errorf("%q is not in the output", value)
			}
		}
	})
}
