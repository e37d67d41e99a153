package docs

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"downshift/scripts/e2e/world"
)

// plainWords has, for each word that users should not meet, the one to write instead. docs/glossary.md explains those.
var plainWords = map[string]string{
	`harness(es)?`:                  "client",
	`spawn(s|ed|ing)?|delegations?`: "subagent",
	`child(ren)?`:                   "subagent, or the process's name",
	`mend(s|ed|ing)?`:               "fix",
	`dear(er|est)?`:                 "costly",
	`sealed`:                        "encrypted",
	`deeds?`:                        "what it does",
	`honoured`:                      "applied",
	`lift(s|ed)?`:                   "raise",
	`(stands?|standing|stood) back`: "do nothing",
}

// names matches what keeps its released spelling: code, links, flags, and the keys of settings and of JSON.
var names = regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`|\\]\\([^)]*\\)|--[a-z-]+|\"[\\w.]+\"|\\w+[./]\\w[\\w./]*")

func wantPlainWords(t *testing.T, place, text string) {
	t.Helper()
	text = names.ReplaceAllString(text, "")
	for word, instead := range plainWords {
		if found := regexp.MustCompile(`(?i).{0,30}\b(`+word+`)\b.{0,30}`).FindAllString(text, -1); found != nil {
			t.Errorf("%s: write %q in %q", place, instead, found)
		}
	}
}

func TestTheManualUsesPlainWords(t *testing.T) {
	for page, text := range pages(world.New(t)) {
		wantPlainWords(t, page, text)
	}
}

// Help and messages are the string literals that have a space. One without is a key or a name.
func TestMessagesUsePlainWords(t *testing.T) {
	w := world.New(t)
	for _, p := range sourcePackages(t, w) {
		if strings.HasPrefix(p.folder, "scripts/") {
			continue
		}
		for _, file := range p.files {
			wantPlainWords(t, file, strings.Join(phrases(w.Read(world.InRepo(file))), "\n"))
		}
	}
}

func phrases(source string) (found []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	for {
		_, kind, literal := s.Scan()
		if kind == token.EOF {
			return found
		}
		if text, _ := strconv.Unquote(literal); kind == token.STRING && strings.Contains(text, " ") {
			found = append(found, text)
		}
	}
}

func TestTheManualStaysShort(t *testing.T) {
	const limit = 21000
	words := 0
	for _, text := range manual(world.New(t)) {
		words += len(strings.Fields(text))
	}
	if words > limit {
		t.Errorf("docs/ has %d words, as wc counts them, and the limit is %d", words, limit)
	}
}
