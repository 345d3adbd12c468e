package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// A node is a JSON value with the first of its members or elements.
type node struct {
	*ingest.Node
	// rows holds the members that are rows under the names of their setups, and kids all others.
	rows, kids []*node
	// measured marks a value with the name of a speed or a first token in it, at any depth.
	measured bool
}

func newNode(v *ingest.Node, depth int) *node {
	name := names.Header(v.Key())
	n := &node{Node: v, measured: name.Rate && !name.Derived || name.Time == schema.TTFT}
	for _, item := range v.Items() {
		if depth < sampleDepth && len(n.kids) < sampleRows && !strings.ContainsAny(item.Key(), "{}*") { // No map could name such a key.
			kid := newNode(item, depth+1)
			n.kids, n.measured = append(n.kids, kid), n.measured || kid.measured
		}
	}
	rows := lo.Filter(n.kids, func(kid *node, _ int) bool {
		return kid.Kind() == ingest.Object && kid.measured && !names.Header(kid.Key()).Figure()
	})
	if v.Kind() == ingest.Object && len(rows) > 1 && alike(rows[0].keys(), rows[1].keys()) {
		n.rows, n.kids = rows, lo.Without(n.kids, rows...)
	}
	return n
}

func (n *node) keys() []string {
	return lo.Map(slices.Concat(n.rows, n.kids), func(kid *node, _ int) string { return kid.Key() })
}

// alike reports whether two objects share half of the keys of the smaller.
func alike(a, b []string) bool { return 2*len(lo.Intersect(a, b)) >= min(len(a), len(b)) }

// token returns the node's key as a step of a pointer, with its slash.
func (n *node) token() string { return string(jsontext.Pointer("").AppendToken(n.Key())) }

// A scalar has its pointer, without the first slash, from an object that lies within so many objects and arrays.
type scalar struct {
	pointer, text string
	depth         int
}

// scalars lists those of an object and of the objects within it, but not those of further rows.
func (n *node) scalars(prefix string, depth int) (list []scalar) {
	for _, kid := range n.kids {
		switch pointer := prefix + kid.token(); kid.Kind() {
		case ingest.Array:
		case ingest.Object:
			list = append(list, kid.scalars(pointer, depth)...)
		default:
			list = append(list, scalar{pointer[1:], kid.Text(), depth})
		}
	}
	return lo.Slice(list, 0, sampleColumns)
}

// words joins the scalars of an object that are facts or no numbers.
func (n *node) words() string {
	return strings.Join(lo.FilterMap(n.scalars("", 0), func(s scalar, _ int) (string, bool) {
		return s.text, names.Pointer(s.pointer).Fact != "" || !grid.IsNumber(s.text)
	}), blank)
}

// bestRows returns the sheet with figures that holds most setups, if there is one. Among equals it is the
// outermost, as a summary stands above its repeats.
func (f *file) bestRows(content []byte) (best []*sheet) {
	ingest.ReadJSON(content, func(docs []*ingest.Node) {
		for _, doc := range lo.Slice(docs, 0, sampleRows) {
			f.findRows(newNode(doc, 0), "", 0, nil, true)
		}
	})
	most := 0
	for _, s := range f.sheets {
		if s.rows == "/*" {
			s.rows = ""
		}
		if s.aboutInference() && s.setups() > most {
			best, most = []*sheet{s}, s.setups()
		}
	}
	return best
}

// findRows gives the file a sheet for each place in a value that could hold rows. Outer has the facts of the objects around it.
func (f *file) findRows(n *node, pointer string, depth int, outer []scalar, isRow bool) {
	if n.Kind() == ingest.Array {
		for _, kid := range n.kids {
			f.findRows(kid, pointer+"/*", depth+1, outer, true)
		}
		return
	}
	if isRow && n.Kind() == ingest.Object {
		own := n.scalars("", depth)
		f.addRow(pointer, depth, slices.Concat(own, outer))
		outer = append(lo.Filter(own, func(s scalar, _ int) bool { return names.Pointer(s.pointer).Fact != "" }), outer...)
	}
	if n.rows != nil {
		// Rows that only their keys tell apart would be pooled as repeats if those are not captured.
		if step := capture(n.Key(), n.rows, pointer); step != "*" || len(lo.UniqBy(n.rows, (*node).words)) == len(n.rows) {
			for _, kid := range n.rows {
				f.findRows(kid, pointer+"/"+step, depth+1, outer, true)
			}
		}
	}
	for _, kid := range n.kids {
		if kid.measured {
			f.findRows(kid, pointer+kid.token(), depth+1, outer, false)
		}
	}
}

// capture returns the step of a pointer that takes the keys of some rows as a field. Holder is the key of their object.
func capture(holder string, rows []*node, pointer string) string {
	keys := &column{name: names.Header(holder)}
	keys.name.Vague = true
	for _, row := range rows {
		keys.add(row.Key(), grid.Parse)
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
		varies := name == schema.FieldDate || schema.IsLength(name)
		if name != "" && !varies || name == "" && !c.numeric() && 2*len(c.texts()) <= s.size+2 {
			for i := range keys {
				keys[i] += c.cells[i] + blank
			}
		}
	}
	return len(lo.Uniq(keys))
}
