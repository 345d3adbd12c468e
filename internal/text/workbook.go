package text

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/plain"
)

// IsWorkbook reports whether data is a zip archive with the parts of an xlsx file.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) && bytes.Contains(data, []byte("xl/workbook.xml"))
}

// Workbook returns the visible sheets of an xlsx file as CSV, with a form feed
// on a line between two sheets. On the first sheet, a line's number is its row's.
// Numbers keep all their digits, however the cell shows them.
func Workbook(data []byte) (text []byte, problem *Error) {
	fail := func(cause any) *Error {
		return &Error{Cause: "the workbook cannot be read: " + plain.Shorten(fmt.Sprint(cause), 200),
			Remedy: "Save it again, or export it as CSV."}
	}
	defer func() { // The library trusts the indexes that a file gives it.
		if cause := recover(); cause != nil {
			text, problem = nil, fail(cause)
		}
	}()
	// Equal limits keep the library from unpacking into temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit: limits.WorkbookBytes, UnzipXMLSizeLimit: limits.WorkbookBytes,
	})
	if err != nil {
		return nil, fail(err)
	}
	defer file.Close()
	b := workbook{File: file}
	b.merges, err = hasMerges(file)
	if props, err := file.GetWorkbookProps(); err == nil && props.Date1904 != nil {
		b.from1904 = *props.Date1904
	}
	for _, sheet := range file.GetSheetList() {
		if visible, _ := file.GetSheetVisible(sheet); visible && err == nil {
			err = b.write(sheet)
		}
	}
	if err != nil {
		return nil, fail(err)
	}
	return b.text.Bytes(), nil
}

type workbook struct {
	*excelize.File
	from1904, merges bool
	cells, size      int
	text             bytes.Buffer
}

var errTooLarge = errors.New("it holds more than the limit of " + plain.Count(limits.Values, "value") + ", or too much text")

func (b *workbook) write(sheet string) error {
	rows, err := b.read(sheet)
	if err == nil && b.merges {
		err = b.fillMerged(sheet, rows)
	}
	if err != nil || len(rows) == 0 {
		return err
	}
	if b.text.Len() > 0 {
		b.text.WriteString("\f\n")
	}
	width := len(slices.MaxFunc(rows, func(a, b []string) int { return len(a) - len(b) }))
	if width*len(rows) > limits.Values {
		return errTooLarge
	}
	for i, row := range rows {
		rows[i] = append(row, make([]string, width-len(row))...)
	}
	return csv.NewWriter(&b.text).WriteAll(rows)
}

// read goes through a sheet twice at once, as stored and as shown.
func (b *workbook) read(sheet string) (rows [][]string, err error) {
	stored, err := b.Rows(sheet)
	shown, errShown := b.Rows(sheet)
	if err = cmp.Or(err, errShown); err != nil {
		return nil, err
	}
	defer stored.Close()
	defer shown.Close()
	for stored.Next() && shown.Next() {
		row, err := stored.Columns(excelize.Options{RawCellValue: true})
		formatted, errShown := shown.Columns()
		if err = cmp.Or(err, errShown); err != nil {
			return nil, err
		}
		for i := range row[:min(len(row), len(formatted))] {
			row[i] = b.cell(row[i], formatted[i])
			b.size += len(row[i])
		}
		if b.cells += len(row) + 1; b.cells > limits.Values || b.size > limits.FileBytes {
			return nil, errTooLarge
		}
		rows = append(rows, row)
	}
	return rows, stored.Error()
}

// cell returns the stored value, and applies its display format only where that
// changes the meaning, as for a date.
func (b *workbook) cell(stored, shown string) string {
	v, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil || stored == shown:
		return strings.Join(strings.Fields(stored), " ")
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case strings.HasSuffix(shown, "%"):
		return strconv.FormatFloat(100*v, 'g', 15, 64) + "%"
	case v > 20_000 && v < 80_000 && (strings.ContainsAny(shown, "-/:") || strings.Count(shown, ".") > 1) && !strings.Contains(shown, "/s"):
		if t, err := excelize.ExcelDateToTime(v, b.from1904); err == nil {
			return strings.TrimSuffix(t.Round(time.Second).Format("2006-01-02T15:04:05"), "T00:00:00")
		}
	}
	return strconv.FormatFloat(v, 'g', 15, 64) // A spreadsheet computes to 15 digits.
}

// maxMerges bounds the merged ranges, which the library compares pair by pair.
const maxMerges = 20_000

var farColumn = regexp.MustCompile(`\sr=["'][A-Za-z]{3}`)

// hasMerges reports whether any cells are merged. To list them, the library
// expands a sheet's empty cells too, so it first bounds what that would take.
func hasMerges(file *excelize.File) (bool, error) {
	var parts [][]byte
	merges, far := 0, 0
	for _, part := range file.Pkg.Range {
		xml, _ := part.([]byte)
		parts, merges = append(parts, xml), merges+bytes.Count(xml, []byte("mergeCell"))
	}
	for i := 0; i < len(parts) && merges > 0; i++ {
		far += len(farColumn.FindAllIndex(parts[i], limits.Values/excelize.MaxColumns+1))
	}
	if merges > maxMerges || far > limits.Values/excelize.MaxColumns {
		return false, errors.New("its merged or far-off cells pass a limit")
	}
	return merges > 0, nil
}

// fillMerged repeats a name that was merged down over several rows. A merged
// figure stays one measurement.
func (b *workbook) fillMerged(sheet string, rows [][]string) error {
	merged, err := b.GetMergeCells(sheet, true)
	for _, m := range merged {
		column, top, _ := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(m.GetEndAxis())
		if top < 1 || top > len(rows) || column > len(rows[top-1]) {
			continue
		}
		name := rows[top-1][column-1]
		if _, err := strconv.ParseFloat(name, 64); err == nil {
			continue
		}
		for i := top; i < min(bottom, len(rows)); i++ {
			if b.cells, b.size = b.cells+column, b.size+len(name); b.cells > limits.Values || b.size > limits.FileBytes {
				return errTooLarge
			}
			rows[i] = append(rows[i], make([]string, max(0, column-len(rows[i])))...)
			rows[i][column-1] = name
		}
	}
	return err
}
