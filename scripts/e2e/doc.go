// Package e2e holds the integration tests, in one folder for each agent client and five more:
//
//   - world is what they all share: a throwaway home, and the binaries built from today's source.
//   - chat reads and writes Chat Completions, for the scripted APIs that speak it.
//   - conformance sends the same scenes to every hook binary in the wire format of every client.
//   - docs holds the documents and the shell completion to the code.
//   - release builds and installs a release, and reads what earlier releases stored.
//
// A test with the e2e build tag drives a real client against a scripted model API, after a real ds-setup. Run those
// with "make e2e". The tests without the tag need no client and are a part of "make test".
//
// Each client gets an empty environment, a throwaway home, a made-up key and an API on loopback. On Linux the tests
// also run in a network namespace that has nothing but loopback.
//
// To add a client, give it a folder here and a dialect in conformance.
package e2e
