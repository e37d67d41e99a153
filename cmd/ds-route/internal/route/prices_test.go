package route

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/pkg/catalog"
	"downshift/pkg/hook"
)

func offering(names ...string) change {
	return func(in *Input) {
		in.Placement.Targets = nil
		for _, name := range names {
			in.Placement.Targets = append(in.Placement.Targets, hook.Target{Name: name})
		}
	}
}

func TestPricesChooseTheTarget(t *testing.T) {
	priced := func(model, like string) change {
		price, _ := catalog.Catalog(nil).Price(like)
		return func(in *Input) { in.Settings.Catalog = catalog.Catalog{model: {Price: &price}} }
	}
	sol := parent("gpt-6.2-sol")
	for name, c := range map[string]struct {
		in   Input
		want string
	}{
		"dearer output":          {input(ordinary, sol, offering("gpt-5.6-terra", "gpt-6-luna")), "hold R4"},
		"only a dearer cache":    {input(ordinary, offering("claude-sonnet-4-6")), "hold R4"},
		"in another spelling":    {input(ordinary, parent("claude-opus-5.6"), offering("claude-sonnet-4.6")), "hold R4"},
		"with an effort":         {input(ordinary, parent("gpt-6.2-sol-high"), offering("gpt-5.6-terra-medium")), "hold R4"},
		"the same price":         {input(lookup, priced("haiku", "opus"), offering("haiku")), "hold R4"},
		"the tier between":       {input(lookup, priced("haiku", "fable")), "down sonnet medium R4"},
		"no tier between":        {input(lookup, parent("sonnet"), priced("haiku", "fable")), "hold R4"},
		"the user's lower price": {input(ordinary, sol, offering("gpt-5.6-terra"), priced("terra", "haiku")), "down gpt-5.6-terra medium"},
		"an unpriced target":     {input(ordinary, sol, offering("gpt-9-terra")), "down gpt-9-terra medium"},
		"an unpriced parent":     {input(ordinary, parent("gpt-9-sol"), offering("gpt-6.1-terra")), "down gpt-6.1-terra medium"},
		"a floor's dearer model": {input(lookup, floor(mid), chosen("haiku", hook.InCall)), "up sonnet medium R9 demanded"},
	} {
		d := Decide(c.in)
		if got := summary(d); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if strings.HasSuffix(c.want, "R4") && !strings.Contains(d.Hits[0].Reason, "is cheaper than "+c.in.Parent) {
			t.Errorf("%s: the reason is %q", name, d.Hits[0].Reason)
		}
	}
}

// pricedModels returns every model that has a built-in price today.
func pricedModels(t *testing.T) (names []string) {
	table, err := os.ReadFile("../../../../pkg/catalog/prices.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		name, _, _ := strings.Cut(line, " ")
		if _, priced := catalog.Catalog(nil).Price(name); priced {
			names = append(names, name)
		}
	}
	return names
}

// lowersTheBill compares two models by what each kind of token is billed at.
func lowersTheBill(from, to string) (lowers bool) {
	for _, u := range []catalog.Usage{{Input: 1}, {Output: 1}, {CacheRead: 1}, {CacheWrite5m: 1}, {CacheWrite1h: 1}} {
		before, _ := catalog.Catalog(nil).Cost([]catalog.Usage{u}, from)
		after, _ := catalog.Catalog(nil).Cost([]catalog.Usage{u}, to)
		if after > before {
			return false
		}
		lowers = lowers || after < before
	}
	return lowers
}

func TestNoMoveDownRaisesTheBill(t *testing.T) {
	models, random := pricedModels(t), rand.New(rand.NewPCG(1, 2))
	tierOf := catalog.Catalog(nil).Tier
	moves := 0
	for _, from := range models {
		for _, first := range models {
			for _, task := range []classify.Result{lookup, ordinary} {
				offered := []string{first}
				for range random.IntN(4) {
					offered = append(offered, models[random.IntN(len(models))])
				}
				move := Decide(input(task, parent(from), offering(offered...))).Move
				suits := tierOf(first) == task.Enough && task.Enough < tierOf(from) && lowersTheBill(from, first)
				if suits && (move == nil || move.Model != first) {
					t.Fatalf("%s with %v: got %+v, want the first", from, offered, move)
				}
				if move == nil {
					continue
				}
				moves++
				if !lowersTheBill(from, move.Model) || tierOf(move.Model) < task.Enough {
					t.Fatalf("%s with %v went to %s", from, offered, move.Model)
				}
			}
		}
	}
	if moves < len(models) {
		t.Errorf("only %d moves among %d models", moves, len(models))
	}
}
