// Generate writes index.bin, the index of the lexicon's tables, into the current folder. It needs no training data.
//
//	go generate ./cmd/ds-route/...
package main

import (
	"log"
	"os"

	"downshift/cmd/ds-route/internal/lexicon/phrases"
)

func main() {
	index, err := phrases.Compile()
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile("index.bin", []byte(index), 0o644); err != nil {
		log.Fatal(err)
	}
}
