// Package released holds today's code to what earlier releases promised in docs/compatibility.md.
//
// # The Go API
//
// Each api_COMMIT.go uses every name that the module downshift/pkg exported at that commit, as a program outside the
// module would. "make lint" and "make test" compile them. When a name is replaced, the old one stays in its package's
// compat.go, as an alias or a forwarder whose Deprecated comment says what to use.
//
// # The recorded homes
//
// Each oldhome/testdata/COMMIT has a home directory that a release's binaries set up for every client and tool, and then
// used. The tests give a copy of it to today's binaries, which must:
//
//   - answer each registered hook, run as it is written, and obey the settings and the policy;
//   - report the same figures from the log, which has every kind of record;
//   - give the same placeholders, restore a value from an open session's vault, and read the stash whole;
//   - remember ds-guard's verdicts and its count of calls;
//   - upgrade without changing the command inside a hook, and undo or uninstall back to the user's own bytes.
//
// These tests need a POSIX shell, so they are skipped on Windows. The saved files have @HOME@ for the home's path, and
// "dot-" for a leading dot. The redaction key is not saved: it is a fixed pattern that the tests write.
//
// The rest of the promise is checked elsewhere. Each binary's tests cover its commands, flags and output, and
// cmd/ds-stats/testdata/v1 has samples of the formats that ds-stats reads. "make e2e" runs the mods and the OpenCode
// plugin of an older ds-setup in the real clients.
//
// # Recording a release
//
// Never edit a recording. To add one:
//
//  1. Give each new hook a call in oldhome/calls.go, and add each new tool and setting to ./recordhome.
//  2. Check the release out in a folder RELEASE, and run "make build" there.
//  3. Run the commands below from the top of this repository.
//  4. Add any new format version to the table in docs/compatibility.md.
//
// The commands record the API and then the home:
//
//	go build -o .cache/record ./scripts/released/record
//	(cd RELEASE/pkg && "$OLDPWD/.cache/record" COMMIT) > scripts/released/api_COMMIT.go
//	go run ./scripts/released/recordhome RELEASE/bin scripts/released/oldhome/testdata/COMMIT
package released
