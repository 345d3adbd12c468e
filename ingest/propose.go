package ingest

import "github.com/benchbook/benchbook/ingest/internal/format/table"

// ProposeMap returns the `columns` and `tables` that a file of tables seems to need,
// as lines of YAML, and questions about the figures whose meaning is not clear.
// Both are empty for a file that is no text or workbook.
func ProposeMap(data []byte) (lines, questions []string) {
	if data = textOf(data); data == nil {
		return nil, nil
	}
	proposal := table.Propose(data)
	return proposal.Lines(), proposal.Questions
}
