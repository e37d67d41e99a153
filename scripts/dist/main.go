// Command dist packs built binaries as a release has them. Run it with "make dist".
//
//	dist notices DIR BINARY...         writes DIR/BINARY/THIRD_PARTY_LICENSES
//	dist pack DIR VERSION BINARY...    packs each DIR/BINARY/ into an archive in DIR, and writes DIR/checksums.txt
package main

import (
	"errors"
	"fmt"
	"os"
)

func main() {
	var err error
	args := os.Args[1:]
	switch {
	case len(args) > 2 && args[0] == "notices":
		err = writeNotices(args[1], args[2:])
	case len(args) > 3 && args[0] == "pack":
		err = pack(args[1], args[2], args[3:])
	default:
		err = errors.New("unknown arguments; run it with: make dist")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}
