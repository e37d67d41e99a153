package main

import (
	"math"
	"testing"

	"downshift/cmd/ds-route/internal/model"
)

func TestAnEncodedModelScores(t *testing.T) {
	const first, colliding, unknown = 0x10000, 0x20000, 0x30000 // all start at one slot
	m := encodeModel([]model.Weights{
		{Hash: first, Rarity: 3, Scores: model.Scores{model.Mid: 1, model.BayesMid: -2}},
		{Hash: colliding, Rarity: 4, Scores: model.Scores{model.Mid: 2, model.Risk: 1000}},
	}, []model.Scores{{model.Frontier: 0.5}})

	terms := []model.Term{{Hash: first}, {Hash: colliding}, {Hash: first}, {Hash: unknown}}
	got := m.Score(model.Input{Terms: terms, Facts: []float32{3}})
	length := model.Length(3*3 + 4*4)
	want := model.Scores{
		model.Mid:      11 / length,
		model.Frontier: 1.5,
		model.Risk:     4 * math.MaxInt8 * model.Step / length,
		model.BayesMid: -6 / length,
	}
	for o := range want {
		if math.Abs(got[o]-want[o]) > 1e-9 {
			t.Errorf("output %d: got %v, want %v", o, got[o], want[o])
		}
	}
}
