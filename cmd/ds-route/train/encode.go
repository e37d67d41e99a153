package main

import (
	"encoding/binary"
	"math"

	"downshift/cmd/ds-route/internal/classify"
	"downshift/cmd/ds-route/internal/model"
)

// maxTerms is the most terms that a model holds. A lookup ends at an empty slot, so many stay empty.
const maxTerms = model.Slots * 5 / 8

// encode returns the content of weights.bin: the thresholds as float32, then the model.
func encode(c classify.Classifier) []byte {
	var out []byte
	for _, band := range c.Limits {
		for _, limit := range band {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(limit)))
		}
	}
	return append(out, c.Model...)
}

// encodeModel packs at most maxTerms terms, and the weights of each fact, into a model.
func encodeModel(terms []model.Weights, facts []model.Scores) model.Model {
	out := make([]byte, model.TermsSize)
	for _, t := range terms {
		at := t.Hash % model.Slots
		for out[at*model.SlotSize+model.RarityAt] != 0 {
			at = (at + 1) % model.Slots
		}
		slot := out[at*model.SlotSize:]
		binary.LittleEndian.PutUint16(slot, uint16(t.Hash>>16))
		slot[model.RarityAt] = byte(min(max(math.Round(t.Rarity/model.Step), 1), math.MaxUint8))
		for o, w := range t.Scores {
			slot[model.ScoresAt+o] = byte(int8(min(max(math.Round(w/model.Step), math.MinInt8), math.MaxInt8)))
		}
	}
	for _, f := range facts {
		for _, w := range f[:model.Regressions] {
			out = binary.LittleEndian.AppendUint32(out, math.Float32bits(float32(w)))
		}
	}
	return model.Model(out)
}
