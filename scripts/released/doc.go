// Package released holds today's code to what earlier releases promised.
//
// Each api_COMMIT.go uses every name that the module downshift/pkg exported at that commit, as a program outside the
// module would. "make lint" compiles them. Never edit one: for a new release, add one with ./record.
//
// The tests use today's binaries in the homes that earlier releases made, which ./oldhome keeps and ./recordhome records.
package released
