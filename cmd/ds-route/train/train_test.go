package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/lexicon"
	"downshift/pkg/catalog"
)

// sample returns written tasks, half of them given to made-up owners.
func sample(t *testing.T) []*example {
	t.Helper()
	examples, err := load(written, "data/mixed.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range examples {
		e.owner = []string{"", "ana", "", "bo", "", "cy"}[i%6]
	}
	return examples
}

func TestWeightsWereTrainedForTheseSignalRows(t *testing.T) {
	trained, err := os.ReadFile("../../../" + weightsFile + signalsSuffix)
	if err != nil {
		t.Fatal(err)
	}
	if strings.ReplaceAll(string(trained), "\r\n", "\n") != signalRows() {
		t.Error("a row of lexicon.Signals has changed in more than its phrases: retrain, as the comment in train/main.go describes")
	}
}

func TestWeightsEncodeAsTheyWereRead(t *testing.T) {
	weights, err := os.ReadFile("../../../" + weightsFile)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(encode(classify.Shipped()), weights) {
		t.Error("the weights do not encode to the bytes that they were read from")
	}
}

func TestWrittenNames(t *testing.T) {
	examples, err := load(names, "names/names.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	// A name says less than a task, so the rule for names has targets of its own.
	if m := byName(examples); m.precision.share() < 0.88 || m.coverage.share() < 0.50 || m.risky.part > 0 {
		t.Errorf("precision %v, coverage %v, risky moved %v", m.precision, m.coverage, m.risky)
	}
}

func TestWrittenKinds(t *testing.T) {
	if _, err := kindReport(); err != nil {
		t.Error(err)
	}
}

func TestEachMissedTargetIsAnError(t *testing.T) {
	met := measures{precision: ratio{93, 100}, coverage: ratio{40, 100}, risky: ratio{3, 57}, frontierToSmall: ratio{0, 166}}
	if err := (column{measures: met}).missed(); err != nil {
		t.Errorf("at the targets: %v", err)
	}
	for target, miss := range map[string]func(*measures){
		"precision":      func(m *measures) { m.precision.part-- },
		"coverage":       func(m *measures) { m.coverage.part-- },
		"risky":          func(m *measures) { m.risky.part++ },
		"reaches small":  func(m *measures) { m.frontierToSmall.part++ },
		"frontier tasks": func(m *measures) { m.frontier = ratio{24, 166} },
	} {
		c := column{measures: met}
		miss(&c.measures)
		if err := c.missed(); err == nil || !strings.Contains(err.Error(), target) {
			t.Errorf("%s: got %v", target, err)
		}
	}
}

func TestTrainingIsDeterministic(t *testing.T) {
	one, two := newTrainer(lexicon.Shipped(), sample(t)), newTrainer(lexicon.Shipped(), sample(t))
	a, b := one.train(one.examples), two.train(two.examples)
	if !bytes.Equal(encode(a), encode(b)) || !alike(a, b) {
		t.Error("the same data gave different weights")
	}
	if alike(a, one.train(one.examples[10:])) {
		t.Error("other data gave weights that pass for the same")
	}
}

func TestOneOwnersWordsAreNotKept(t *testing.T) {
	task := func(owner, prompt string) *example {
		return &example{task: classify.Task{Prompt: prompt}, tier: catalog.Small, lang: "en", owner: owner}
	}
	tr := newTrainer(lexicon.Shipped(), []*example{task("ana", "zebra"), task("ana", "zebra"), task("ana", "apple"), task("bo", "apple")})
	m := tr.fit(tr.examples)
	for prompt, want := range map[string]bool{"zebra": false, "apple": true} {
		term := classify.Classifier{Index: tr.index}.Read(classify.Task{Prompt: prompt}).Terms[0]
		if _, got := m.Lookup(term.Hash); got != want {
			t.Errorf("%s: kept is %v, want %v", prompt, got, want)
		}
	}
}

func TestMeasures(t *testing.T) {
	var opus, sonnet measures
	for _, c := range []struct {
		example
		enough catalog.Tier
	}{
		{example{tier: catalog.Small}, catalog.Small},
		{example{tier: catalog.Small, risks: []catalog.Risk{catalog.RiskAuth}}, catalog.Small},
		{example{tier: catalog.Small}, catalog.Frontier},
		{example{tier: catalog.Frontier}, catalog.Mid},
	} {
		opus.add(&c.example, classify.Result{Enough: c.enough}, catalog.Frontier)
		sonnet.add(&c.example, classify.Result{Enough: c.enough}, catalog.Mid)
	}
	got := [...]ratio{opus.moved, opus.precision, opus.coverage, opus.risky, opus.frontier, opus.frontierToSmall,
		sonnet.moved, sonnet.frontier}
	if want := [...]ratio{{3, 4}, {1, 2}, {1, 2}, {1, 1}, {1, 1}, {0, 1}, {2, 4}, {0, 1}}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadRowIsNamed(t *testing.T) {
	for _, row := range []string{`{"tier": "huge"}`, `{`} {
		_, err := load(fstest.MapFS{"x.jsonl": {Data: []byte(`{"tier": "mid"}` + "\n" + row)}}, "x.jsonl")
		if err == nil || !strings.HasPrefix(err.Error(), "x.jsonl:2:") {
			t.Errorf("%s: got %v", row, err)
		}
	}
}
