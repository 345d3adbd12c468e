package ingest

// FormatNames returns the name of every reader, for the suite that all must pass.
func FormatNames() (names []string) {
	for _, r := range readers {
		names = append(names, r.Name())
	}
	return names
}
