package logfile

import (
	"fmt"
	"strings"
)

// Sum mixes ids into 64 evenly spread bits. The ids are long and random, so the sum does not give them away.
func Sum(ids ...string) uint64 {
	const fnvOffset, fnvPrime = 14695981039346656037, 1099511628211 // of the hash FNV-1a
	h := uint64(fnvOffset)
	for _, id := range ids {
		for i := range len(id) {
			h = (h ^ uint64(id[i])) * fnvPrime
		}
		h = (h ^ 0xff) * fnvPrime // no text has this byte, so it keeps the ids apart
	}
	// FNV's high bits barely depend on the last bytes, which are all that differs between "call_1" and "call_2".
	// The final steps of SplitMix64 spread them.
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}

// Hash is how the log names a session, a call or an agent. It returns "" when the last id is empty.
func Hash(ids ...string) string {
	if len(ids) == 0 || ids[len(ids)-1] == "" {
		return ""
	}
	return fmt.Sprintf("%016x", Sum(ids...))
}

// OtherModel stands for a model name that may hold something private.
const OtherModel = "other"

// ModelName returns a model's name if it looks like one. A path, an ARN (which has an account number) or free text
// gives OtherModel.
func ModelName(model string) string {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:@/[]"
	isText := len(model) > 80 || strings.Trim(model, allowed) != ""
	isPath := strings.Count(model, "/") > 1 || strings.IndexAny(model, "./") == 0
	if isText || isPath || strings.HasPrefix(model, "arn:") {
		return OtherModel
	}
	return model
}
