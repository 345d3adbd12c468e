package ingest

import "github.com/samber/lo"

// FormatNames returns the name of every reader, for the suite that all must pass.
func FormatNames() (names []string) {
	for _, r := range readers {
		names = append(names, r.Name())
	}
	return lo.Uniq(names)
}
