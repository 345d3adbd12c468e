package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/tidwall/gjson"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// A node is a JSON value with its key, and the first of its members or elements.
type node struct {
	gjson.Result
	key  string
	kids []*node
	// measured marks a value with the name of a speed or a first token in it, at any depth.
	measured bool
}

// newNode reads what it can of a value, which may be cut off.
func newNode(key string, v gjson.Result, depth int) *node {
	name := names.Header(key)
	n := &node{Result: v, key: key, measured: name.Rate && !name.Derived || name.Time == schema.TTFT}
	if v.Type == gjson.JSON && depth < sampleDepth {
		v.ForEach(func(key, v gjson.Result) bool {
			if !strings.ContainsAny(key.Str, "{}*") { // No map could name it.
				kid := newNode(key.Str, v, depth+1)
				n.kids, n.measured = append(n.kids, kid), n.measured || kid.measured
			}
			return len(n.kids) < sampleRows
		})
	}
	return n
}

// keyedRows returns the members of an object that are rows under the names of their setups: several alike objects with speeds.
func (n *node) keyedRows() []*node {
	rows := lo.Filter(n.kids, func(kid *node, _ int) bool { return kid.IsObject() && kid.measured && !names.Header(kid.key).Figure() })
	if len(rows) < 2 || 2*len(lo.Intersect(rows[0].keys(), rows[1].keys())) < min(len(rows[0].kids), len(rows[1].kids)) {
		return nil
	}
	return rows
}

func (n *node) keys() []string {
	return lo.Map(n.kids, func(kid *node, _ int) string { return kid.key })
}

var escapeKey = strings.NewReplacer("~", "~0", "/", "~1").Replace

// A scalar has its pointer from an object that lies within so many objects and arrays.
type scalar struct {
	pointer, text string
	depth         int
}

// scalars lists those of an object and of the objects within it, but not those of further rows.
func (n *node) scalars(prefix string, depth int) (list []scalar) {
	for _, kid := range lo.Without(n.kids, n.keyedRows()...) {
		switch pointer := prefix + escapeKey(kid.key); {
		case kid.IsObject():
			list = append(list, kid.scalars(pointer+"/", depth)...)
		case !kid.IsArray():
			list = append(list, scalar{pointer, kid.String(), depth})
		}
	}
	return lo.Slice(list, 0, sampleColumns)
}

// withoutNaN replaces what Python writes for a figure that it could not compute.
var withoutNaN = strings.NewReplacer(" NaN", " null", ":NaN", ":null", " Infinity", " null", ":Infinity", ":null").Replace

// bestRows returns the sheet with figures that holds most setups, if there is one. Among equals it is the
// outermost, as a summary stands above its repeats.
func (f *file) bestRows(content string) (best []*sheet) {
	count := 0
	gjson.ForEachLine(withoutNaN(content), func(doc gjson.Result) bool {
		f.findRows(newNode("", doc, 0), "", 0, nil, true)
		count++
		return count < sampleRows
	})
	most := 0
	for _, s := range f.sheets {
		if s.rows == "/*" {
			s.rows = ""
		}
		if n := s.setups(); n > most && s.aboutInference() {
			best, most = []*sheet{s}, n
		}
	}
	return best
}

// findRows gives the file a sheet for each place in a value that could hold rows. Outer has the facts of the objects around it.
func (f *file) findRows(n *node, pointer string, depth int, outer []scalar, isRow bool) {
	if n.IsArray() {
		for _, kid := range n.kids {
			f.findRows(kid, pointer+"/*", depth+1, outer, true)
		}
		return
	}
	if isRow && n.IsObject() {
		own := n.scalars("", depth)
		f.addRow(pointer, depth, slices.Concat(own, outer))
		outer = append(lo.Filter(own, func(s scalar, _ int) bool { return names.Pointer(s.pointer).Fact != "" }), outer...)
	}
	rows := n.keyedRows()
	if rows != nil {
		step := capture(n.key, rows, pointer)
		for _, kid := range rows {
			f.findRows(kid, pointer+"/"+step, depth+1, outer, true)
		}
	}
	for _, kid := range lo.Without(n.kids, rows...) {
		if kid.measured {
			f.findRows(kid, pointer+"/"+escapeKey(kid.key), depth+1, outer, false)
		}
	}
}

// capture returns the step of a pointer that takes the keys of some rows as a field. Holder is the key of their object.
func capture(holder string, rows []*node, pointer string) string {
	keys := &column{name: names.Header(holder)}
	keys.name.Vague = true
	for _, row := range rows {
		keys.add(row.key, grid.Parse)
	}
	name := keys.fact()
	inRows := slices.ContainsFunc(rows[0].scalars("", 0), func(s scalar) bool { return names.Pointer(s.pointer).Fact == name })
	if name == "" || inRows || keys.merges(name) {
		name = schema.SettingPrefix + cmp.Or(grid.Fold(holder), "setup")
	}
	// Within other such rows, the holder is a value and no name.
	if strings.Contains(pointer, "{"+name+"}") || strings.HasSuffix(pointer, "}") && field(name).Kind == schema.KindSetting {
		name = fmt.Sprint(schema.SettingPrefix, "setup_", strings.Count(pointer, "{")+1)
	}
	if secret.PrivateKey(holder) || name != schema.FieldModel && !lo.EveryBy(keys.cells, secret.PlainName) {
		return "*"
	}
	return "{" + name + "}"
}

func (f *file) addRow(pointer string, depth int, row []scalar) {
	s, ok := lo.Find(f.sheets, func(s *sheet) bool { return s.rows == pointer })
	if !ok && len(f.sheets) < sampleTables {
		s = &sheet{file: f, rows: pointer}
		f.sheets = append(f.sheets, s)
	}
	if s == nil || s.size == sampleRows {
		return
	}
	for _, cell := range row {
		header := strings.Repeat("../", depth-cell.depth) + cell.pointer
		if cell.depth == 0 && depth > 0 {
			header = "/" + cell.pointer
		}
		if len(s.columns) < sampleColumns {
			if c := s.column(header, names.Pointer(cell.pointer)); len(c.cells) == s.size {
				c.add(cell.text, grid.Parse)
			}
		}
	}
	s.grow(1)
}

// setups counts the rows that differ in a key, a name or a workload. Dates and lengths also differ among the requests of one setup.
func (s *sheet) setups() int {
	if strings.HasSuffix(s.rows, "}") {
		return s.size
	}
	keys := make([]string, s.size)
	for _, c := range s.columns {
		name := c.fact()
		varies := name == schema.FieldDate || name == schema.FieldInputTokens || name == schema.FieldOutputTokens
		if name != "" && !varies || name == "" && !c.numeric() && 2*len(c.texts()) <= s.size+2 {
			for i := range keys {
				keys[i] += c.cells[i] + blank
			}
		}
	}
	return len(lo.Uniq(keys))
}
