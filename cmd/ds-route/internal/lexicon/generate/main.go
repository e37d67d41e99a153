// Generate writes index.bin, the index of the lexicon's tables, into the current folder. It needs no training data.
//
//	go generate ./cmd/ds-route/...
package main

import (
	"log"
	"os"

	"downshift/cmd/ds-route/internal/lexicon"
)

func main() {
	if err := os.WriteFile("index.bin", []byte(lexicon.Compile()), 0o644); err != nil {
		log.Fatal(err)
	}
}
