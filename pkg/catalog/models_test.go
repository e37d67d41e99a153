package catalog

import "testing"

func TestTier(t *testing.T) {
	user := Catalog{"glm-5": {Tier: Mid}, "fable": {Tier: Mid}, "claude-haiku-9": {Tier: Frontier}}
	for model, want := range map[string][2]Tier{ // built in, and with the user's overrides
		"haiku":                               {Small, Small},
		"Opus[1m]":                            {Frontier, Frontier},
		"claude-opus-5-6[1m]":                 {Frontier, Frontier},
		"claude-sonnet-12-1-20300101":         {Mid, Mid},
		"claude-3-5-haiku-latest":             {Small, Small},
		"us.anthropic.claude-sonnet-5-6-v1:0": {Mid, Mid},
		"claude-haiku-9":                      {Small, Frontier},
		"claude-fable-5-2":                    {Frontier, Mid},
		"GLM-5":                               {NoTier, Mid},
		"openrouter/glm-5":                    {NoTier, Mid},
		"gpt-6-luna":                          {Small, Small},
		"openai/gpt-6.1-terra":                {Mid, Mid},
		"openai/gpt-5.5":                      {Frontier, Frontier},
		"gpt-oss-20b":                         {NoTier, NoTier},
		"gpt-4o-mini-tts":                     {NoTier, NoTier},
		"gemini-3.5-flash-lite":               {Small, Small},
		"gemini-3-flash-preview":              {Mid, Mid},
		"gemini-3.1-pro-preview":              {Frontier, Frontier},
		"gemini-2.5-flash-image":              {NoTier, NoTier},
		"claude-mythos-5-1":                   {Frontier, Frontier},
		"gemini-4-argon":                      {Frontier, Frontier},
		"gpt-5.4":                             {Frontier, Frontier},
		"gpt-5.4-mini":                        {Mid, Mid},
		"qwen3-opus-distill":                  {NoTier, NoTier},
		"claude-octopus-1":                    {NoTier, NoTier},
		"":                                    {NoTier, NoTier},
	} {
		if got := [2]Tier{Catalog(nil).Tier(model), user.Tier(model)}; got != want {
			t.Errorf("%q: got %v, want %v", model, got, want)
		}
	}
}

func TestPrice(t *testing.T) {
	user := Catalog{"sonnet": {Price: &Price{Input: 1}}, "claude-opus-5-6": {Price: &Price{Input: 3}}}
	for model, want := range map[string][2]float64{ // of input, built in and with the user's overrides; 0 is unpriced
		"claude-opus-5-6[1m]":       {4, 3},
		"opus":                      {4, 3},
		"claude-haiku-4-5-20251001": {1, 1},
		"us.anthropic.claude-opus-4-5-20251101-v1:0": {5, 5},
		"claude-sonnet-4-5@20250929":                 {3, 1},
		"claude-opus-4-20250514":                     {15, 15},
		"openai/gpt-5.4-2026-03-05":                  {2.5, 2.5},
		"claude-haiku-4.5":                           {1, 1},
		"claude-haiku-5.5":                           {0.1, 0.1},
		"claude-opus-5.6":                            {4, 3},
		"claude-opus-4.8-fast":                       {10, 10},
		"-":                                          {0, 0},
		"claude-sonnet-9":                            {0, 1},
		"claude-opus-5-9":                            {0, 0},
		"":                                           {0, 0},
	} {
		for i, c := range []Catalog{nil, user} {
			if p, ok := c.Price(model); p.Input != want[i] || ok != (want[i] != 0) {
				t.Errorf("%q in catalog %d: got %v, %v", model, i, p.Input, ok)
			}
		}
	}
}
