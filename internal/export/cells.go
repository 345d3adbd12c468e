package export

import (
	"bufio"
	"io"
)

// Cells writes rows of text as CSV, guarded against formulas as the export's are.
// Every row has at least one cell.
func Cells(w io.Writer, rows [][]string) error {
	out := bufio.NewWriter(w)
	for _, cells := range rows {
		var line row
		line.text(cells...)
		line[len(line)-1] = '\n'
		_, _ = out.Write(line) // Flush reports the error.
	}
	return out.Flush()
}
