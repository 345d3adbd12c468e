package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// unmapped returns the table that looks most like results, and how much it does. In a Markdown
// document only pipes make a table, as any two lines of prose may have equally many commas.
func unmapped(in *format.Input) (*grid.Table, float64) {
	head := in.Text[:min(len(in.Text), 1<<20)]
	document := bytes.Contains(head, []byte("\n## ")) || bytes.Contains(head, []byte("\n```"))
	isHeader := func(t *grid.Table) bool {
		unfit := func(key string) bool { return len(key) > 60 || isNumbered(key) }
		return (t.Markdown() || !document) && len(t.Keys) > 1 && !slices.ContainsFunc(t.Keys, unfit)
	}
	namesSpeed := func(t *grid.Table) bool { return isHeader(t) && slices.ContainsFunc(t.Keys, names.MayBeFigure) }
	if t, ok := lo.Find(grid.Find(head, grid.Shape{Accept: namesSpeed}), hasSpeeds); ok {
		return t, 0.8
	}
	for _, t := range grid.Find(head, grid.Shape{Accept: isHeader}) {
		if len(t.Rows) > 0 && len(t.Rows[0].Cells) == len(t.Keys) && hasNumber(t.Rows[0]) {
			return t, someLikeness
		}
	}
	return nil, 0
}

func hasNumber(row grid.Row) bool { return slices.ContainsFunc(row.Cells, grid.IsNumber) }

func hasSpeeds(t *grid.Table) bool { return speeds(t, lo.Range(len(t.Keys))) != "" }

// speeds lists those of some columns whose headers suggest a speed or a time but are none of our names, and that have numbers.
func speeds(t *grid.Table, indexes []int) string {
	var headers []string
	for _, i := range indexes {
		if i >= 0 && len(headers) < 8 && names.MayBeFigure(t.Keys[i]) && plainColumn(t.Keys[i]) == nil && t.Any(i, 20, grid.IsNumber) {
			headers = append(headers, strconv.Quote(t.Header.Cell(i)))
		}
	}
	return strings.Join(headers, ", ")
}

const remedyMisfit = "Correct the map, or narrow its rule; docs/maps.md has examples."

const mapRemedy = "`benchbook suggest` proposes a map, for a path rule or the file's sidecar. " +
	"A speed may be decode_tps, prefill_tps or total_output_tps; docs/maps.md lists all fields."

// Advise implements format.Adviser.
func (Reader) Advise(in *format.Input) (line int, message, remedy string) {
	t, _ := unmapped(in)
	message = "no header of this table names a metric"
	if in.Columns != nil || in.Tables != nil {
		message = misfit(in, t.Header.Cells)
	} else if headers := speeds(t, lo.Range(len(t.Keys))); headers != "" {
		message = "the meaning of " + headers + " is ambiguous, and is not guessed"
	}
	return t.Header.Line, message, mapRemedy
}

// reportUnread points out the speeds and times that are neither read nor ignored.
func (s *sheet) reportUnread() {
	if headers := speeds(s.Table, lo.Map(s.unknown, func(c *column, _ int) int { return c.index })); headers != "" {
		message := "the meaning of " + headers + " is ambiguous, so those figures are not read"
		s.out.ReportLine(schema.RuleUnknownFormat, schema.Note, s.Header.Line, message, mapRemedy)
	}
}

// nearest returns the end of a message that names the three keys most like a wanted one, or "".
func nearest(wanted string, keys []string) string {
	const shown, longest = 3, 60
	wanted = grid.Fold(plain.Shorten(wanted, longest))
	distances := map[string]int{}
	near := lo.Uniq(lo.Compact(keys[:min(len(keys), 2*maxColumns)]))
	for i, key := range near {
		near[i] = strconv.Quote(plain.Shorten(key, longest))
		if key = grid.Fold(plain.Shorten(key, longest)); !strings.HasSuffix(key, "_"+wanted) { // A deeper key of that name is nearest.
			distances[near[i]] = levenshtein.ComputeDistance(wanted, key)
		}
	}
	if len(near) == 0 {
		return ""
	}
	slices.SortStableFunc(near, func(a, b string) int { return distances[a] - distances[b] })
	return "; the nearest keys are " + strings.Join(near[:min(len(near), shown)], ", ")
}

// misfit says that a map gives no figure in a file that has these keys.
func misfit(in *format.Input, keys []string) string {
	entries := in.Columns.Items()
	for _, rule := range in.Tables.Items() {
		entries = slices.Concat(entries, rule.Get("columns").Items())
	}
	for _, entry := range entries {
		if slices.ContainsFunc(columnsOf(entry, column{}), isMetric) {
			return fmt.Sprintf("the map fits no figure: nothing is at %q%s", plain.Shorten(entry.Key(), 60), nearest(entry.Key(), keys))
		}
	}
	return "neither the map nor a key names a metric" + nearest("tps", keys)
}
