// Command madeup writes the made-up data that "make demo" and docs/first-ten-minutes.md show reports of.
//
//	madeup history HOME    a few Claude Code transcripts, for "ds-stats bill"
//	madeup week HOME       a week of the event log, for "ds-stats"
//
// The data ends today, and only its dates differ from run to run. HOME must be a throwaway: no file is overwritten.
package main

import (
	"log"
	"os"
	"path/filepath"
	"time"
)

const opus = "claude-opus-5-6"

// files has the lines of each file, under its path in the home.
type files map[string][]byte

func (f files) add(path string, line []byte) { f[path] = append(f[path], line...) }

func main() {
	log.SetFlags(0)
	makers := map[string]func(now time.Time) files{"history": history, "week": week}
	if len(os.Args) != 3 || makers[os.Args[1]] == nil {
		log.Fatal("usage: madeup history|week HOME")
	}
	for path, lines := range makers[os.Args[1]](time.Now().UTC()) {
		if err := create(filepath.Join(os.Args[2], path), lines); err != nil {
			log.Fatal(err)
		}
	}
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err := file.Write(content); err != nil {
		file.Close()
		return err
	}
	return file.Close()
}
