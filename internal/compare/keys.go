package compare

import (
	"slices"
	"unique"

	"github.com/benchbook/benchbook/schema"
)

// A resultKey is a result's value of one dimension. Choosing a site's questions compares and hashes
// millions of them, so an Index interns those of each result, and keeps them side by side.
type resultKey struct {
	id    int32
	value unique.Handle[string]
}

var unknownKey = unique.Make("")

// keysOf returns the keys of a result's setup and workload, by id.
func keysOf(r *Result) []resultKey {
	dims := append(SetupDimensions([]*schema.Run{r.Run}), ByWorkload)
	keys := make([]resultKey, len(dims))
	for i, d := range dims {
		keys[i] = resultKey{d.id, unique.Make(d.Of(r))}
	}
	slices.SortFunc(keys, func(a, b resultKey) int { return int(a.id - b.id) })
	return keys
}

// Of is Key for a result.
func (d Dimension) Of(r *Result) string {
	switch {
	case d == ByWorkload:
		return r.workloadKey
	case d == ByCase:
		return r.Case
	case r.keys != nil && d.OfSetup():
		return d.handle(r).Value()
	}
	return d.Key(r.Run)
}

// handle is Of, interned.
func (d Dimension) handle(r *Result) unique.Handle[string] {
	if r.keys == nil || !d.OfSetup() && d != ByWorkload {
		if text := d.Of(r); text != "" {
			return unique.Make(text)
		}
		return unknownKey
	}
	// This is a binary search. That of package slices calls a function at each step, and takes twice as long.
	for keys := r.keys; len(keys) > 0; {
		switch middle := len(keys) / 2; {
		case keys[middle].id == d.id:
			return keys[middle].value
		case keys[middle].id < d.id:
			keys = keys[middle+1:]
		default:
			keys = keys[:middle]
		}
	}
	return unknownKey
}
