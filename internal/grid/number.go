package grid

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/benchbook/benchbook/internal/text"
)

// Why a cell gives no number.
var (
	// ErrBlank is an empty cell, or a word or spreadsheet error that stands for one.
	ErrBlank = errors.New("is blank")
	// ErrAmbiguous is a number such as 1,234 in a table that has no other to go by.
	ErrAmbiguous = errors.New("could have a decimal mark or a thousands mark")
	// ErrNotNumber is any other text.
	ErrNotNumber = errors.New("is no number")
)

// A Number is what a cell says: "12.5 ms", or "58.53 ± 6.88".
type Number struct {
	Value float64
	// Spread is the figure after a ±, or NaN.
	Spread float64
	// Unit is the text after the figures.
	Unit string
}

// marks is the set of decimal marks that cells use unambiguously.
type marks uint8

const (
	point marks = 1 << iota
	comma
)

func (m marks) opposite() marks { return (point | comma) &^ m }

const digits = `[-+]?(?:\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*|\.\d+)(?:[eE][-+]?\d{1,3})?`

// quantity also accepts a ± that a wrong code page has garbled.
var quantity = regexp.MustCompile(`^(` + digits + `)` +
	`(?:\s*(?:\+/?-|\?+|[^\x00-\x7f–—×]{1,6})\s*(` + digits + `|-?nan))?\s*([\pL%°][^\d]{0,20})?$`)

// annotation matches what people write after a figure: a change in brackets, or a mark.
var annotation = regexp.MustCompile(`\s*(\((?:[^\d()]{0,3}[\d.,]+ ?(?:%|x|×)[\pL .]{0,20}|` +
	`[-+−±][\d.,]+|[x×][\d.,]+|baseline|base|ref|best)\)|[*†‡]+|[\p{So}\x{FE0F}]+)$`)

var blanks = []string{"-", "--", "---", "–", "—", "?", "n/a", "na", "n.a.", "nan", "-nan", "null", "none", "tbd",
	"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}

// Blank reports whether a cell is empty, or says that there is no value.
func Blank(cell string) bool {
	if cell == "" || cell[0] >= '0' && cell[0] <= '9' {
		return cell == ""
	}
	return len(cell) < 10 && slices.Contains(blanks, strings.ToLower(cell)) || Infinite(cell)
}

var infinite = regexp.MustCompile(`(?i)^[+-]?(inf|infinity|∞)( ?± ?\S+)?$`)

// Infinite reports whether a cell holds what a division by zero prints.
func Infinite(cell string) bool {
	return len(cell) < 24 && (text.Contains(cell, "inf") || strings.Contains(cell, "∞")) && infinite.MatchString(cell)
}

// printed splits a cell as programs print it, such as "292.22 W". That spares the pattern, on which a log of
// samples would spend most of its time. The figure is "" for any other cell. Exact is its value if one division gives
// that and no other cell has a say in it, and else NaN.
func printed(cell string) (figure, unit string, exact float64) {
	const exactDigits = 15
	var integer int64
	end, mark := 0, -1
	for ; end < len(cell) && cell[end] != ' '; end++ {
		if digit := cell[end] - '0'; digit <= 9 {
			integer = 10*integer + int64(digit)
		} else if cell[end] == '.' && mark < 0 && end > 0 {
			mark = end
		} else {
			return "", "", math.NaN()
		}
	}
	figure, unit = cell[:end], cell[min(end+1, len(cell)):]
	switch decimals := end - mark - 1; {
	case decimals == 0 || len(unit) > 7 || strings.ContainsFunc(unit, notUnit):
		return "", "", math.NaN()
	case end > exactDigits || mark > 0 && decimals == 3:
		return figure, unit, math.NaN()
	case mark > 0:
		return figure, unit, float64(integer) / math.Pow10(decimals)
	}
	return figure, unit, float64(integer)
}

func notUnit(r rune) bool { return r != '%' && (r|0x20 < 'a' || r|0x20 > 'z') }

// parts splits a cell into its figure, spread and unit. The figure is "" if the cell holds no number.
func parts(cell string) (figure, spread, unit string) {
	if len(cell) > 2000 {
		return "", "", ""
	}
	if figure, unit, _ = printed(cell); figure != "" {
		return figure, "", unit
	}
	if cell = Plain(cell); len(cell) > 80 || !strings.ContainsFunc(cell, unicode.IsDigit) {
		return "", "", ""
	}
	if last := cell[len(cell)-1]; last == ')' || last == '*' || last >= utf8.RuneSelf {
		cell = annotation.ReplaceAllString(cell, "")
	}
	m := quantity.FindStringSubmatch(strings.ReplaceAll(norm.NFKC.String(cell), "−", "-"))
	if m == nil {
		return "", "", ""
	}
	return m[1], m[2], strings.TrimSpace(m[3])
}

// IsNumber reports whether a cell holds a number, with or without a unit.
func IsNumber(cell string) bool {
	figure, _, _ := parts(cell)
	return figure != ""
}

// Parse reads a cell of a column, or with a column of -1 a text beside the table. A lone mark before three digits is read as the
// column's other numbers use it, else as the table's do. Whole says that the column counts something, so that
// such a mark can only group thousands.
func (t *Table) Parse(cell string, column int, whole bool) (Number, error) {
	return parse(cell, func(mark marks) marks {
		own, all := t.usageOf(column), t.usageOf(-1)
		switch {
		case own.marks == point || own.marks == comma:
			return own.marks
		case whole && (mark == comma || t.separator == ';'):
			return mark.opposite()
		case all.marks == point || all.marks == comma:
			return all.marks
		case all.marks != 0:
		case mark == point && t.separator != ';':
			return point
		case own.groupsThousands() || all.groupsThousands() && t.separator != ';': // Such sheets mostly have decimal commas.
			return mark.opposite()
		}
		return 0
	})
}

// SetDecimalMark states that a column's decimal mark is a comma, or else a point.
func (t *Table) SetDecimalMark(column int, isComma bool) {
	if t.usageOf(column).marks = point; isComma {
		t.usageOf(column).marks = comma
	}
}

var remarked = regexp.MustCompile(`^[~≈][~≈ ]*(.+)$|^([^()]{1,60}?)\s*\([^()]{1,80}\)$`)

// WithoutRemark returns the number of a cell such as "30 (Q4)", whose words in
// brackets may say that it was measured in another way than its row and column state,
// or of an estimate such as "~30".
func WithoutRemark(cell string) (number string, ok bool) {
	if !strings.ContainsAny(cell, "~≈)") || strings.Contains(cell, "~~") || IsNumber(cell) {
		return "", false
	}
	if m := remarked.FindStringSubmatch(Plain(cell)); m != nil && IsNumber(m[1]+m[2]) {
		return m[1] + m[2], true
	}
	return "", false
}

// Parse reads a number that a program printed, with a decimal point unless it
// clearly has a comma.
func Parse(cell string) (Number, error) { return parse(cell, func(marks) marks { return point }) }

// parse reads a cell. Decide returns the decimal mark of a figure that does not prove its own, or 0.
func parse(cell string, decide func(mark marks) marks) (n Number, err error) {
	if _, unit, exact := printed(cell); !math.IsNaN(exact) {
		return Number{exact, math.NaN(), unit}, nil
	}
	if Blank(cell) {
		return n, ErrBlank
	}
	figure, spread, unit := parts(cell)
	if figure == "" {
		return n, ErrNotNumber
	}
	n.Unit, n.Spread = unit, math.NaN()
	if n.Value, err = value(figure, decide); err == nil && !Blank(spread) {
		n.Spread, err = value(spread, decide)
	}
	return n, err
}

var ungroup = map[marks]*strings.Replacer{
	point: strings.NewReplacer(" ", "", "'", "", "’", "", ",", ""),
	comma: strings.NewReplacer(" ", "", "'", "", "’", "", ".", "", ",", "."),
}

var grouped = regexp.MustCompile(`^[-+]?(\d{1,3}(,\d{2,3})*,\d{3}(\.\d+)?|\d{1,3}(\.\d{3})+(,\d+)?)$`)

func value(figure string, decide func(mark marks) marks) (float64, error) {
	decimal, certain := decimalMark(figure)
	if !certain && decimal != 0 {
		if decimal = decide(decimal); decimal == 0 {
			return 0, ErrAmbiguous
		}
	}
	if strings.Count(figure, ".")+strings.Count(figure, ",") > 1 && !grouped.MatchString(figure) {
		return 0, ErrNotNumber // A date or a version.
	}
	v, err := strconv.ParseFloat(figure, 64)
	if err != nil || decimal == comma {
		v, err = strconv.ParseFloat(ungroup[max(decimal, point)].Replace(figure), 64)
	}
	if err != nil {
		return 0, ErrNotNumber
	}
	return v, nil
}

// decimalMark returns the decimal mark of a figure's convention, and whether the
// figure proves it. It returns 0 for a figure without marks.
func decimalMark(figure string) (mark marks, certain bool) {
	last := strings.LastIndexAny(figure, ".,")
	if last < 0 {
		return 0, false
	}
	if mark = point; figure[last] == ',' {
		mark = comma
	}
	before, after := strings.TrimLeft(figure[:last], "-+"), figure[last+1:]
	if strings.IndexByte(before, figure[last]) >= 0 {
		return mark.opposite(), true
	}
	return mark, len(after) != 3 || before == "" || len(before) > 3 || before[0] == '0' || strings.ContainsAny(after, "eE")
}

// A usage is how some cells write their numbers.
type usage struct {
	marks marks
	// largestWhole is of the figures without a mark, and smallestMarked of the others, read as thousands.
	largestWhole, smallestMarked float64
}

// groupsThousands reports whether figures such as 1,217 stand only as the larger neighbours of whole ones such as 828.
// Read as thousands, the marked figure must lie nearer to the whole one than it would as a decimal.
func (u *usage) groupsThousands() bool {
	return u.largestWhole < 1000 && u.smallestMarked/u.largestWhole < u.largestWhole/(u.smallestMarked/1000)
}

// usageOf returns the usage of a column, or for -1 that of the whole table.
func (t *Table) usageOf(column int) *usage {
	if t.usages == nil {
		t.usages = slices.Repeat([]usage{{smallestMarked: math.Inf(1)}}, len(t.Keys)+1)
		for row := range t.Rows {
			for i := range t.Keys {
				t.survey(i, t.Cell(row, i))
			}
		}
	}
	if column < 0 || column >= len(t.Keys) {
		column = len(t.Keys)
	}
	return &t.usages[column]
}

func (t *Table) survey(column int, cell string) {
	figure, _, _ := parts(cell)
	if figure == "" {
		return
	}
	mark, certain := decimalMark(figure)
	v, err := value(figure, marks.opposite)
	for _, u := range []*usage{t.usageOf(column), t.usageOf(-1)} {
		switch {
		case err != nil:
		case certain:
			u.marks |= mark
		case mark == 0:
			u.largestWhole = max(u.largestWhole, v)
		default:
			u.smallestMarked = min(u.smallestMarked, v)
		}
	}
}
