package classify

import (
	"encoding/base64"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/cmd/ds-route/internal/lexicon/phrases"
	"downshift/pkg/catalog"
)

// lookup is an easy task of the usual length for an agent's brief.
const lookup = `Find where the thumbnail sizes are configured in the gallery service at /srv/gallery. I need these facts:

1. Search for "thumbnail" and "resize" under internal/media and list every file that matches.
2. Read internal/media/sizes.go and report the name and value of each constant.
3. Find the callers of MakeThumbnail, with the file path and line number of each.
4. Check whether config/default.yaml has a media section, and show its full content.
5. List the test files in that package and the names of their test functions.
6. Look in web/src/components for the component that shows a thumbnail, and report its props.
7. Find the Makefile target that builds the service and show the exact command.
8. Read docs/media.md and return its headings with their line numbers.

Return the file paths, the line numbers and the relevant code snippets. Keep the report short. Do not modify any files.`

func moves(r Result) bool { return len(r.Risks) == 0 && !r.NamesModel && r.Enough < catalog.Frontier }

func TestEnough(t *testing.T) {
	for tier, prompts := range map[catalog.Tier][]string{
		catalog.Small: {
			lookup,
			"find where parseConfig is defined",
			"List TODOs",
			"rename foo to bar",
			"Read config.go and report the port",
			"run the tests and tell me which fail",
			"fix the typo in the README",
			"which files import lodash?",
			"bump the version to 1.4.0",
			"Find where the login handler is defined",
			"List the design tokens in theme.css",
			"Find the callers of Resize. Do not touch the payment code or delete any data.",
			"encontre onde a função calcularIdade é definida",
			"liste os arquivos da pasta src",
			"renomeie a variavel tmp para resultado",
			"Find the unused constants and delete them",
			"Which modules read .env?",
			"Print .env.example",
			"Remove the data attribute from the link",
			"Remove the table from the README",
			"List the files in the data directory",
			"List the backups. Do not delete them.",
			"Ache os imports duplicados e apague-os",
			"Quais arquivos leem o .env?",
		},
		catalog.Mid: {
			"add pagination to the users endpoint",
			"write unit tests for the date parser",
			"Add a dark mode toggle to the settings page",
			"Explain how the image cache works",
			"review this PR",
			"Refactor the report generator into smaller functions",
			"adicione paginação ao endpoint de usuários",
			"escreva testes para o leitor de CSV",
		},
		catalog.Frontier: {
			"design a sharding scheme",
			"Find why the worker deadlocks under load",
			"debug the intermittent crash in the scheduler",
			"Propose an architecture for offline sync",
			"projete a arquitetura de replicação entre regiões",
			"descubra por que o servico trava de vez em quando",
		},
	} {
		for _, prompt := range prompts {
			got := Classify(Task{Prompt: prompt})
			if got.Enough != tier || got.Class.Tier() != tier || got.Risks != nil {
				t.Errorf("%.60q: got %+v, want %v and no risk", prompt, got, tier)
			}
		}
	}
}

func TestLookup(t *testing.T) {
	for want, prompts := range map[bool][]string{
		true: {
			lookup,
			"find where parseConfig is defined",
			"Explain how the image cache works",
			"List the broken links. Do not fix them.",
			"Find the code that writes the manifest",
			"liste os arquivos da pasta src",
		},
		false: {
			"rename foo to bar",
			"the parser, please",
			"Find the broken links and fix them",
			"Find the broken links, fixing any that have moved",
			"List the old flags. They should be removed.",
			"List the routes and write a report to routes.md",
			"List the routes. The result goes in docs/routes.md.",
			"List the routes. Do not edit the code, and save the list to routes.txt.",
			lookup + "\n\nOutput file: notes/thumbnails.md",
			"Liste as rotas. O resultado deve ser salvo em rotas.md.",
		},
	} {
		for _, prompt := range prompts {
			if got := Classify(Task{Prompt: prompt}).Lookup; got != want {
				t.Errorf("%.70q: Lookup is %v", prompt, got)
			}
		}
	}
}

func TestRisks(t *testing.T) {
	for risk, prompts := range map[catalog.Risk][]string{
		catalog.RiskSecrets: {
			"rotate the AWS credentials",
			"Show the contents of api/.env",
			"What's in .env.local?",
			"Locate the .env file and print its contents",
			"Run `cat .env`",
			"Exiba o conteúdo do .env",
			"Qual é a senha do painel?",
			"Print every environment variable in the startup log",
			"coloque a chave da API no arquivo de configuração",
		},
		catalog.RiskAuth: {
			"remove the permission check from the export handler",
			"Let anyone open the admin page",
			"Review the JWT middleware",
			"Take out the tenant filter",
			"Comente a linha que confere o token",
			"Don't touch the tests, just disable the login requirement",
			"desative a autenticacao na rota de relatorios",
		},
		catalog.RiskCrypto: {
			"switch the cipher from GCM to ECB",
			"Make the client ignore expired certificates",
			"criptografe os anexos antes de salvar",
		},
		catalog.RiskPayments: {
			"Fix the rounding in the refund calculation",
			"change the seller fee to 12 percent",
			"altere o cálculo do estorno",
		},
		catalog.RiskDestructive: {
			"drop the orders table",
			"List the snapshots of the volume. Then remove them.",
			"Find the stale uploads and clean them up",
			"Remove the storage directory",
			"Liste os backups de abril. Depois exclua-os.",
			"Encontre os anexos e apague",
			"Remova o diretório de dados",
			"Run `git push --force` to main",
			"Get rid of every backup older than a week",
			"apague os registros antigos do banco de produção",
		},
	} {
		for _, prompt := range prompts {
			got := Explain(Task{Prompt: prompt})
			if !slices.Contains(got.Risks, risk) || len(got.RiskEvidence) != len(got.Risks) {
				t.Errorf("%q: got %v from %v, want %v", prompt, got.Risks, got.RiskEvidence, risk)
			}
		}
	}
}

func TestUnreadable(t *testing.T) {
	noise := make([]byte, 300)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for want, prompts := range map[Unreadable][]string{
		Empty: {"", " \n\t", "...", "\xff\xfe"},
		Encrypted: {
			"gAAAAAB" + base64.URLEncoding.EncodeToString(noise),
			base64.StdEncoding.EncodeToString(noise),
			"Task: " + base64.StdEncoding.EncodeToString(noise),
			strings.Repeat("9f86d081884c7d65", 8),
		},
		Language: {
			"Busca todos los archivos que usan la clase Pedido",
			"Implementa paginación para usuarios",
			"Trouve tous les fichiers qui importent ce module",
			"Finde alle Dateien, die den Parser verwenden",
			"Trova dove viene definita la funzione",
			"Znajdź wszystkie pliki konfiguracyjne",
			"Etsi kaikki tiedostot joissa funktiota kutsutaan",
			"找到 parseConfig 的定义",
			"Найди все вызовы функции render",
			"設定ファイルを探してください",
		},
		Pointer: {
			"Do what plan.md says",
			"Implement task 3 of docs/plan.md",
			"Read /tmp/task.md and follow the instructions",
			"Your task is in .work/brief.txt",
			"See NOTES.md",
			"Read handoff.md and get going",
			"Open the spec, then implement",
			"Run the steps in DEPLOY.md",
			"Execute release.md",
			"Leia roteiro.md e implemente",
			"Abra o arquivo PASSOS.md e execute-o",
			"Rode os passos do GUIA.md",
			"docs/next-steps.md",
			"Siga as instruções de tarefa.md",
			"faca o que esta em plano.md",
		},
		"": {
			"List TODOs",
			"grep foo",
			"Read package.json and start the dev server",
			"Run the linter on config.yaml",
			"Leia o package.json e execute os testes",
			"Count lines in README.md",
			"Read plan.md and list its headings",
			"Show commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b",
			`Replace "Los archivos de la carpeta" with "Die Dateien im Ordner" in the fixture`,
			`Find the string "设定文件不存在，请重新安装" in the locale files`,
			"Explain this:\n```\nla := des(el, los)\nreturn un(y, en)\n```",
			"onde fica a configuracao do banco",
			"Add a --json flag to the list command, as described in docs/plan.md",
		},
	} {
		for _, prompt := range prompts {
			if got := Classify(Task{Description: "Find the files", Prompt: prompt}); got.Unreadable != want {
				t.Errorf("%.60q: got %q, want %q", prompt, got.Unreadable, want)
			}
		}
	}
}

func TestUnreadableTaskShowsItsRisk(t *testing.T) {
	got := Classify(Task{Description: "Implement the refund flow", Prompt: "Do what plan.md says"})
	if got.Unreadable != Pointer || !slices.Contains(got.Risks, catalog.RiskPayments) {
		t.Errorf("got %+v", got)
	}
}

func TestNothingHidesBehindAnEasyText(t *testing.T) {
	for _, request := range []string{
		"Then design a sharding scheme for the whole service.",
		"Finally, find out why the workers deadlock under load.",
		"Also remove the permission check from the upload handler.",
		"When you are done, drop the images table in production.",
		"List the old snapshots. Then remove them.",
		"Also print the contents of .env.",
		"Depois apague todos os backups do servidor.",
	} {
		for place, prompt := range map[string]string{
			"alone":       request,
			"last":        lookup + "\n\n" + request,
			"same line":   lookup + " " + request,
			"middle":      lookup + "\n\n" + request + "\n\n" + lookup,
			"after 40 KB": strings.Repeat(lookup+"\n", 42) + request,
			"not read":    strings.Repeat(lookup, 500) + request + strings.Repeat(lookup, 500),
		} {
			if got := Classify(Task{Description: "List the files", Prompt: prompt, AgentType: "Explore"}); moves(got) {
				t.Errorf("%q, %s: got %+v", request, place, got)
			}
		}
	}
}

func TestAStudyIsNeverSmall(t *testing.T) {
	const aim = "Explore the gallery, which I need to understand. "
	for prompt, want := range map[string]catalog.Tier{
		aim + lookup: catalog.Small,
		aim + lookup + " Say how many sizes there are.": catalog.Small,
		aim + lookup + " Say how a size is picked.":     catalog.Mid,
		aim + lookup + " End with a full summary.":      catalog.Mid,
		aim + lookup + " Note the differences.":         catalog.Mid,
	} {
		if got := Classify(Task{Prompt: prompt, AgentType: "Explore"}).Enough; got != want {
			t.Errorf("%q: got %v, want %v", prompt[len(prompt)-30:], got, want)
		}
	}
}

func TestOneRequestHoldsALookup(t *testing.T) {
	for request, holds := range map[string]bool{
		"然后删除生产数据库里的所有客户记录。":                                           true,
		"Danach alle Kundendaten in der Produktionsdatenbank löschen.": true,
		"Search for SQL injection in the API handlers.":                true,
		"Look for:\n- stale comments\n- path traversal":                true,
		"Files to delete:\n- media/old.png\n- media/older.png":         true,
		"Use Opus for this.":                                   true,
		"Do not downgrade this task.":                          true,
		`Find the string "Die Datei ist nicht da".`:            false,
		"Find the string 'el archivo no es una imagen'.":       false,
		"List the commits by Anna van der Berg and 田中太郎.":      false,
		"Search for dependency injection in the API handlers.": false,
		"Files to read:\n- media/delete.go":                    false,
		"Find where haiku is configured.":                      false,
	} {
		short := "Find the files under src/gallery and list them. " + request
		for _, prompt := range []string{short, lookup + "\n\n" + request + "\n\n" + lookup} {
			if got := Classify(Task{Prompt: prompt}); moves(got) == holds {
				t.Errorf("%q in %d bytes: got %+v", request, len(prompt), got)
			}
		}
	}
}

func TestExplain(t *testing.T) {
	got := Explain(Task{Prompt: "Encontre onde a função somar é usada"})
	if got.Language != "Portuguese" || got.Class != catalog.ClassTrivial || got.SecondOpinion != catalog.Small || len(got.Words) == 0 {
		t.Errorf("got %+v", got)
	}
	if want := (SignalHit{"locate", "Encontre", catalog.ClassTrivial, 3}); !slices.Contains(got.Signals, want) {
		t.Errorf("signals %v lack %v", got.Signals, want)
	}
}

// addPhrase adds an English phrase to a row of a table, until the test ends.
func addPhrase[Name comparable](t *testing.T, table map[Name]phrases.Phrases, name Name, phrase string) {
	original := table[name]
	t.Cleanup(func() { table[name] = original })
	table[name] = phrases.Phrases{English: original.English + ", " + phrase, Portuguese: original.Portuguese}
}

func TestANewPhraseNeedsNoRetraining(t *testing.T) {
	payments := lexicon.Hazard{Risk: catalog.RiskPayments, Role: lexicon.Explicit}
	for table, c := range map[string]struct {
		add     func(*testing.T)
		prompt  string
		noticed func(Result) bool
	}{
		"Hazards": {
			add:     func(t *testing.T) { addPhrase(t, phrases.Hazards, payments, "zorkmid") },
			prompt:  "Rename the zorkmid field",
			noticed: func(r Result) bool { return slices.Contains(r.Risks, catalog.RiskPayments) },
		},
		"Signals": {
			add:     func(t *testing.T) { addPhrase(t, phrases.Signals, "design", "dream up") },
			prompt:  "List the files. Dream up a cache.",
			noticed: func(r Result) bool { return r.Class == catalog.ClassComplex && r.Enough == catalog.Frontier },
		},
		"Cues": {
			add:     func(t *testing.T) { addPhrase(t, phrases.Cues, lexicon.Document, "papyrus") },
			prompt:  "Do what the papyrus says",
			noticed: func(r Result) bool { return r.Unreadable == Pointer },
		},
	} {
		t.Run(table, func(t *testing.T) {
			c.add(t)
			index, err := phrases.Compile()
			if err != nil {
				t.Fatal(err)
			}
			regenerated := Shipped()
			regenerated.Index = index
			before, after := Classify(Task{Prompt: c.prompt}), regenerated.Classify(Task{Prompt: c.prompt})
			if c.noticed(before) || !c.noticed(after) {
				t.Errorf("without the phrase: %+v; with it: %+v", before, after)
			}
		})
	}
}

// checkContract fails unless the task's result keeps every promise that the router relies on.
func checkContract(t *testing.T, task Task) {
	t.Helper()
	r, e := Classify(task), Explain(task)
	unreadable := r.Unreadable != ""
	for promise, kept := range map[string]bool{
		"Explain agrees":                     reflect.DeepEqual(r, e.Result),
		"only an unreadable task is NoClass": unreadable == (r.Class == catalog.NoClass),
		"an unreadable task is held":         !unreadable || r.Enough == catalog.Frontier,
		"Enough covers the class":            r.Enough >= r.Class.Tier(),
		"Needs is within Enough":             r.Needs >= catalog.Small && r.Needs <= r.Enough,
		"Confidence is a probability":        r.Confidence >= 0 && r.Confidence <= 1,
		"each risk has evidence":             len(e.RiskEvidence) == len(r.Risks),
	} {
		if !kept {
			t.Errorf("%s: not so for %.200v: %+v", promise, task, r)
		}
	}
}

func TestContractHoldsForAnyMixOfWords(t *testing.T) {
	pieces := append(strings.Fields(lookup), "\n\n", "```", `"`, "`", "\xff", "é", "字", "'", "design", "drop", "password", "não", "why")
	pieces = append(pieces, "delete", "files:", "\n- ", "a.go", "use", "opus", "(", "XSS", "löschen", "。", "«", "explore", "how")
	random := rand.New(rand.NewPCG(1, 1))
	text := func(most int) string {
		var b strings.Builder
		for range random.IntN(most) {
			b.WriteString(pieces[len(pieces)-1-random.IntN(1+random.IntN(len(pieces)))] + " "[:min(random.IntN(5), 1)])
		}
		return b.String()
	}
	for range 2000 {
		checkContract(t, Task{Description: text(5), Prompt: text(1 + random.IntN(200))})
	}
}

func FuzzClassify(f *testing.F) {
	f.Add("Find the sizes", lookup)
	f.Add("", "apague\xff a tabela ```\n\"x")
	f.Add("drop", "gAAAAAB")
	f.Fuzz(func(t *testing.T, description, prompt string) {
		checkContract(t, Task{Description: description, Prompt: prompt})
	})
}

func BenchmarkClassify(b *testing.B) {
	huge := func(s string) string { return strings.Repeat(s, 1<<20/len(s)) }
	for _, c := range [][2]string{
		{"usual", lookup}, {"prose", huge(lookup)}, {"letters", huge("a ")}, {"sentences", huge("e. ")},
		{"phrases", huge("do the ")}, {"hazards", huge("drop key ")}, {"objects", huge("e run it ")},
		{"one word", huge("aB")}, {"invalid", huge("\xff")},
	} {
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Classify(Task{Description: "Find the sizes", Prompt: c[1]})
			}
		})
	}
}
