package printed

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"downshift/pkg/secrets"
)

// A printer is a command whose job is to print a secret.
type printer struct {
	// words are the program and its subcommands, in order. Flags may stand between them.
	words string
	// needs has arguments, or starts of them, of which the command must have one.
	needs []string
	holds content
	// field is the key of the secret when the command prints JSON.
	field string
}

// A content is what a printer is asked for.
type content int

const (
	token    content = iota
	password         // may be a plain word, and notes may follow it
	setting          // comes from a store that has hosts and user names too
	variable         // is a secret only if its name says so
)

var printers = []printer{
	{words: "gh auth token"},
	{words: "glab config get", holds: variable},
	{words: "gcloud auth print-access-token"},
	{words: "gcloud auth print-identity-token"},
	{words: "gcloud secrets versions access", holds: setting},
	{words: "az account get-access-token"},
	{words: "az keyvault secret show", holds: setting, field: "value"},
	{words: "aws ecr get-login-password"},
	{words: "aws codeartifact get-authorization-token"},
	{words: "aws configure get", holds: variable},
	{words: "aws secretsmanager get-secret-value", holds: setting, field: "SecretString"},
	{words: "aws ssm get-parameter", needs: []string{"--with-decryption"}, holds: setting},
	{words: "aws ssm get-parameters", needs: []string{"--with-decryption"}, holds: setting},
	{words: "kubectl get secret", needs: templates, holds: setting},
	{words: "kubectl get secrets", needs: templates, holds: setting},
	{words: "kubectl create token"},
	{words: "oc get secret", needs: templates, holds: setting},
	{words: "oc whoami", needs: []string{"-t", "--show-token"}},
	{words: "vault kv get", holds: setting},
	{words: "vault read", holds: setting},
	{words: "vault print token"},
	{words: "bao kv get", holds: setting},
	{words: "op read", holds: setting},
	{words: "op item get", needs: []string{"--field"}, holds: setting},
	{words: "doppler secrets get", holds: variable},
	{words: "infisical secrets get", holds: variable},
	{words: "heroku config:get", holds: variable},
	{words: "heroku auth:token"},
	{words: "fly auth token"},
	{words: "flyctl auth token"},
	{words: "terraform output", holds: variable},
	{words: "tofu output", holds: variable},
	{words: "pulumi config get", holds: variable},
	{words: "npm config get", holds: variable},
	{words: "git config", holds: variable},
	{words: "printenv", holds: variable},
	{words: "launchctl getenv", holds: variable},
	{words: "pass show", holds: password},
	{words: "gopass show", holds: password},
	{words: "security find-generic-password", needs: []string{"-w"}, holds: password},
	{words: "security find-internet-password", needs: []string{"-w"}, holds: password},
	{words: "secret-tool lookup", holds: password},
	{words: "keyring get", holds: password},
	{words: "bw get password", holds: password},
	{words: "bw unlock", needs: []string{"--raw"}},
	{words: "rbw get", holds: password},
	{words: "lpass show", needs: []string{"--password"}, holds: password},
}

// templates are the ways to ask kubectl for a secret's data.
var templates = []string{"json", "go-template", "yaml", "--template"}

// passCommands are those of pass that print no password. Any other word names an entry to show.
var passCommands = strings.Fields(`init ls list find search grep insert add edit generate rm remove delete mv rename cp copy git
	help version`)

// plainFields are the last words of the names of settings that are no secret.
var plainFields = strings.Fields(`user username login email host hostname port url endpoint region database dbname name namespace
	id arn version versionid type crt cert pub creationtimestamp`)

// readers print a file, or what is piped into them, whole or in part.
var readers = strings.Fields("cat head tail tr cut base64 tee jq yq grep sed awk xargs")

// mayPrintSecret reports whether a line names a secret or a program that keeps them. Any other is not worth parsing.
func mayPrintSecret(line string) bool {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) }) {
		isProgram := slices.ContainsFunc(printers, func(p printer) bool {
			program, _, _ := strings.Cut(p.words, " ")
			return program == word && p.holds != variable
		})
		if isProgram || strings.EqualFold(word, "key") || secrets.IsSecretName(word) {
			return true
		}
	}
	return false
}

// secretOf returns what a command prints, if that is a secret.
func secretOf(args []string) (output, bool) {
	if slices.Contains(args, "--help") {
		return output{}, false
	}
	program := path.Base(args[0])
	if program == "pass" && len(args) == 2 && !slices.Contains(passCommands, args[1]) {
		return output{least: secrets.Words}, true
	}
	if program == "jq" || program == "yq" {
		return output{least: secrets.Chosen}, slices.ContainsFunc(args[1:], isSecretQuery)
	}
	if program == "cat" || program == "head" || program == "tail" || program == "base64" {
		return output{least: secrets.Chosen}, slices.ContainsFunc(args[1:], isSecretFile)
	}
	for _, p := range printers {
		rest, ok := p.match(program, args[1:])
		if !ok {
			continue
		}
		switch p.holds {
		case password:
			return output{least: secrets.Words}, true
		case variable:
			at := slices.IndexFunc(rest, isSecretVariable)
			if at < 0 {
				return output{}, false
			}
			return output{least: leastFor(rest[at])}, true
		default:
			return output{least: secrets.Chosen, field: p.field}, p.holds == token || !asksForPlainField(rest)
		}
	}
	return output{}, false
}

// match returns the arguments after the printer's words, and whether the command is this printer.
func (p printer) match(program string, args []string) (rest []string, ok bool) {
	name, subcommands, _ := strings.Cut(p.words, " ")
	if name != program {
		return nil, false
	}
	rest = args
	for word := range strings.FieldsSeq(subcommands) {
		at := slices.IndexFunc(rest, func(arg string) bool { return arg == word || strings.HasPrefix(arg, word+"/") })
		if at < 0 {
			return nil, false
		}
		rest = rest[at+1:]
	}
	return rest, p.needs == nil || slices.ContainsFunc(args, p.isNeeded)
}

func (p printer) isNeeded(arg string) bool {
	arg = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(arg, "--output"), "-o"), "=") // -o=json and -ojson
	return slices.ContainsFunc(p.needs, func(need string) bool { return strings.HasPrefix(arg, need) })
}

// asksForPlainField reports whether the arguments ask for something such as a user name. The last that says either decides.
func asksForPlainField(args []string) bool {
	for i, arg := range slices.Backward(args) {
		isFlag := strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=")
		isPlace := i > 0 && slices.Contains([]string{"-n", "--namespace", "--profile", "--project", "--vault-name"}, args[i-1])
		if isFlag || isPlace {
			continue
		}
		arg = strings.TrimRight(arg, `}"' `)
		if secrets.IsSecretName(arg) {
			return false
		}
		lastWord := strings.ToLower(arg[strings.LastIndexAny(arg, "./_-=")+1:])
		isField := !strings.HasSuffix(arg, "-"+lastWord) // app-user names a whole secret
		if isField && slices.Contains(plainFields, lastWord) {
			return true
		}
	}
	return false
}

// isSecretQuery reports whether an argument of jq picks a secret, as .access_token does.
func isSecretQuery(arg string) bool { return strings.HasPrefix(arg, ".") && secrets.IsSecretName(arg) }

func isSecretVariable(name string) bool {
	isDirectory := name == "PWD" || name == "OLDPWD"
	return !isDirectory && !strings.HasPrefix(name, "-") && secrets.IsSecretName(name)
}

// leastFor returns how much the value of a variable must look like a secret. Only a password may be a plain word.
func leastFor(name string) secrets.Likeness {
	if strings.Contains(strings.ToLower(name), "pass") {
		return secrets.Words
	}
	return secrets.Chosen
}

// isSecretFile reports whether a file's name says that it holds a secret, as .vault-token and db_password.txt do.
func isSecretFile(file string) bool {
	if strings.HasPrefix(file, "-") || strings.HasSuffix(file, "etc/passwd") {
		return false
	}
	name := strings.TrimSuffix(path.Base(file), ".txt")
	if strings.HasPrefix(name, "$") { // $TOKEN_FILE
		name = strings.TrimSuffix(strings.TrimSuffix(name, "_FILE"), "_PATH")
	}
	isMounted := strings.Contains(file, "/run/secrets/") && !asksForPlainField([]string{name})
	return isMounted || secrets.IsSecretName(name) || strings.HasSuffix(name, ".key")
}
