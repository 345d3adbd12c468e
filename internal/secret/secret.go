// Package secret finds credentials in text, says where they lie, and blanks them.
// It also removes home folders, which name their users.
package secret

import (
	"math/bits"
	"slices"
	"strings"
	"sync"
)

// Blank replaces a credential. It is never reported as one.
const Blank = "REDACTED"

// A Hit is the byte range of a credential's value. It never spans lines.
type Hit struct {
	Start, End int
	// Kind describes the credential without revealing it.
	Kind string
}

// Scan returns the credentials in a text, in order. Overlapping hits are merged.
func Scan(text []byte) []Hit { return defaultScanner().scan(text) }

// Redact returns a copy of text with each hit replaced by Blank. Lines keep
// their numbers.
func Redact(text []byte, hits []Hit) []byte {
	out, done := make([]byte, 0, len(text)), 0
	for _, h := range hits {
		out = append(append(out, text[done:h.Start]...), Blank...)
		done = h.End
	}
	return append(out, text[done:]...)
}

var defaultScanner = sync.OnceValue(func() *scanner { return newScanner(patterns()) })

// buckets is the number of bits in a prefilter mask. Pattern i belongs to bucket
// i % buckets, so there may be any number of patterns.
const buckets = 64

// A scanner finds the anchors of all its patterns in one pass (the shift-and
// algorithm), and runs a regular expression only there.
type scanner struct {
	patterns []pattern
	// masks[n][c] has the buckets in which some anchor has c as its nth byte.
	masks [3][256]uint64
}

func newScanner(patterns []pattern) *scanner {
	s := &scanner{patterns: patterns}
	for i, p := range patterns {
		for n := range s.masks {
			s.masks[n][strings.ToLower(p.anchor)[n]] |= 1 << (i % buckets)
			s.masks[n][strings.ToUpper(p.anchor)[n]] |= 1 << (i % buckets)
		}
	}
	return s
}

// next returns the first offset from at on where an anchor may start, and the
// buckets to try there. The mask is 0 at the end of the text.
func (s *scanner) next(text []byte, at int) (offset int, mask uint64) {
	var one, two uint64
	masks := &s.masks
	for i, c := range text[at:] {
		if three := two & masks[2][c]; three != 0 {
			return at + i - 2, three
		}
		one, two = masks[0][c], one&masks[1][c]
	}
	return len(text), 0
}

func (s *scanner) scan(text []byte) []Hit {
	var hits []Hit
	// ends has the end of each pattern's last hit. Anchors inside it are skipped.
	ends := map[int]int{}
	for at, mask := s.next(text, 0); mask != 0; at, mask = s.next(text, at+1) {
		for ; mask != 0; mask &= mask - 1 {
			for i := bits.TrailingZeros64(mask); i < len(s.patterns); i += buckets {
				if at < ends[i] {
					continue
				}
				if found := s.patterns[i].match(text, at); len(found) > 0 {
					hits, ends[i] = append(hits, found...), found[len(found)-1].End
				}
			}
		}
	}
	return merge(hits)
}

func merge(hits []Hit) []Hit {
	slices.SortStableFunc(hits, func(a, b Hit) int { return a.Start - b.Start })
	merged := hits[:0]
	for _, h := range hits {
		if last := len(merged) - 1; last >= 0 && h.Start < merged[last].End {
			merged[last].End = max(merged[last].End, h.End)
		} else {
			merged = append(merged, h)
		}
	}
	return merged
}
