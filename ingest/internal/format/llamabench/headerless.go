package llamabench

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
)

var (
	sizeCell   = regexp.MustCompile(`^[\d.,]+ [GM]iB$`)
	paramsCell = regexp.MustCompile(`^[\d.,]+ [BM]$`)
)

// Headerless is Reader for a file whose rows all lack their header. It stands apart,
// so that another tool's results in such a file keep their numbers.
type Headerless struct{ Reader }

// Detect implements format.Reader.
func (h Headerless) Detect(in *format.Input) float64 {
	if len(looseRows(in, nil)) > 0 && h.Reader.Detect(in) < format.Sure {
		return format.Sure
	}
	return 0
}

// looseRows returns a table for each Markdown row that none of these tables has.
func looseRows(in *format.Input, tables []*grid.Table) (loose []*grid.Table) {
	if !in.Mentions("ib |") {
		return nil
	}
	taken := map[int]bool{}
	for _, t := range tables {
		for _, row := range slices.Concat(t.Rows, t.Comments) {
			taken[row.Line] = true
		}
	}
	for lines := text.NewScanner(in.Text); lines.Scan() && len(loose) <= limits.Rows; {
		if taken[lines.Number] || len(lines.Line) > 4096 || !strings.Contains(lines.Line, "iB |") {
			continue
		}
		row := grid.MarkdownRow(lines.Line, lines.Number)
		if t := ownHeader(row); t != nil && (!lines.Unended || strings.HasSuffix(strings.TrimSpace(lines.Line), "|")) {
			loose = append(loose, t)
		}
	}
	return loose
}

// ownHeader returns the table that a row's own cells imply, or nil. llama-bench
// always starts and ends a row alike, and follows a GPU backend with its layers.
// Other settings keep their place as their name.
func ownHeader(row grid.Row) *grid.Table {
	n := len(row.Cells)
	if _, isTest := parseLabel(row.Cell(n - 2)); !isTest || n < 6 || n > maxColumns || !sizeCell.MatchString(row.Cell(1)) || !paramsCell.MatchString(row.Cell(2)) {
		return nil
	}
	header := []string{"model", "size", "params", "backend"}
	for i := len(header); i < n-2; i++ {
		switch {
		case i == 4 && !showsThreads(row.Cell(3)):
			header = append(header, "ngl")
		case i == 4 && n == 7:
			header = append(header, "threads")
		default:
			header = append(header, "column_"+strconv.Itoa(i+1))
		}
	}
	return grid.NewTable('|', append(header, "test", "t/s"), row)
}

// showsThreads reports whether the table of these backends has threads in place of layers.
func showsThreads(backends string) bool {
	return strings.Contains(backends, "CPU") || strings.Contains(backends, "BLAS") || strings.Contains(backends, "ZenDNN")
}

// continues reports whether a later invocation's row can have a table's columns.
func continues(t *grid.Table, row grid.Row) bool {
	return len(row.Cells) == len(t.Keys) && showsThreads(row.Cell(t.Column("backend"))) == (t.Column("ngl") < 0)
}
