// Package script writes the data that the Explore and Compare pages read. It
// comes as scripts, because a page opened from disk may not fetch.
package script

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/layout"
)

// RunName returns what stands for a run in an address, given its page's path.
func RunName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(path, "runs/"), ".html")
}

// WorkloadSlug returns what stands for a workload in an address.
func WorkloadSlug(w compare.Workload) string {
	slug := layout.Slug(w.String())
	if w.String() == w.Suite {
		return slug
	}
	words, _, _ := strings.Cut(slug, "--")
	return words + "--" + w.Key()[:6]
}

// A dictionary numbers values in the order in which they are first seen.
type dictionary[T comparable] struct {
	index  map[T]int
	values []T
}

func (d *dictionary[T]) code(v T) int {
	i, ok := d.index[v]
	if !ok {
		if d.index == nil {
			d.index = map[T]int{}
		}
		i, d.index[v] = len(d.values), len(d.values)
		d.values = append(d.values, v)
	}
	return i
}

// assign writes a statement that gives data to the target.
func assign[T any](w io.Writer, target string, data T) error {
	if _, err := io.WriteString(w, target+"="); err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(data)
}
