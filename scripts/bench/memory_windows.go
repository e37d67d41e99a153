package main

import (
	"log"
	"os"
)

func peakBytes(*os.ProcessState) int64 {
	log.Fatal("the benchmarks need a Unix system")
	return 0
}
