package suggest

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// A node is a JSON value with its key. Text is that of a scalar.
type node struct {
	key, text string
	kind      jsontext.Kind
	kids      []*node
	// measured marks a value with the name of a speed or a first token in it, at any depth.
	measured bool
}

// notANumber matches what Python writes for a figure that it could not compute.
var notANumber = regexp.MustCompile(`\b(?:NaN|Infinity)\b|-Infinity\b`)

// decodeJSON returns the first documents of a text, of which the last may be cut off.
func decodeJSON(content []byte) (docs []*node) {
	if bytes.Contains(content, []byte("NaN")) || bytes.Contains(content, []byte("Infinity")) {
		content = notANumber.ReplaceAll(content, []byte("null"))
	}
	decoder := jsontext.NewDecoder(bytes.NewBuffer(content), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	top := &node{kind: '['}
	open := []*node{top}
	for len(top.kids) <= sampleRows && len(open) <= limits.Nesting {
		parent, n := open[len(open)-1], new(node)
		token, err := decoder.ReadToken()
		if err == nil && parent.kind == '{' && token.Kind() != '}' {
			n.key = token.String()
			token, err = decoder.ReadToken()
		}
		if err != nil {
			break
		}
		if name := names.Header(n.key); name.Rate && !name.Derived || name.Time == schema.TTFT {
			for _, holder := range open {
				holder.measured = true
			}
		}
		switch n.kind = token.Kind(); n.kind {
		case '}', ']':
			open = open[:len(open)-1]
			continue
		case '{', '[':
			open = append(open, n)
		case 'n':
		default:
			n.text = token.String()
		}
		if len(parent.kids) <= sampleRows {
			parent.kids = append(parent.kids, n)
		}
	}
	return top.kids
}

// keyed reports whether an object has several alike members with speeds, which are rows under the names of their setups.
func (n *node) keyed() bool {
	rows := slices.DeleteFunc(slices.Clone(n.kids), func(kid *node) bool { return !kid.isSetup() })
	if n.kind != '{' || len(rows) < 2 {
		return false
	}
	shared := lo.CountBy(rows[0].kids, func(x *node) bool {
		return slices.ContainsFunc(rows[1].kids, func(y *node) bool { return x.key == y.key })
	})
	return 2*shared >= min(len(rows[0].kids), len(rows[1].kids))
}

func (n *node) isSetup() bool { return n.kind == '{' && n.measured && !names.Header(n.key).Figure() }

var pointerEscaper = strings.NewReplacer("~", "~0", "/", "~1")

// A cell is a scalar, with its pointer from an object that lies within so many objects and arrays.
type cell struct {
	pointer string
	depth   int
	*node
}

// cells lists the scalars of an object and of those within it, but not those of further rows.
func (n *node) cells(prefix string, depth int) (cells []cell) {
	keyed := n.keyed()
	for _, kid := range n.kids {
		switch pointer := prefix + pointerEscaper.Replace(kid.key); {
		case strings.ContainsAny(kid.key, "{}*"), kid.kind == '[', keyed && kid.isSetup():
		case kid.kind == '{':
			cells = append(cells, kid.cells(pointer+"/", depth)...)
		default:
			cells = append(cells, cell{pointer, depth, kid})
		}
	}
	return cells[:min(len(cells), sampleColumns)]
}

// A rowFinder gathers a sheet for each place in a file that could hold its rows.
type rowFinder struct {
	file   *file
	sheets []*sheet
}

// bestRows returns the sheet with figures that holds most setups, if there is one. Among equals it is the
// outermost, as a summary stands above its repeats.
func bestRows(f *file, content []byte) []*sheet {
	finder := &rowFinder{file: f}
	for _, doc := range decodeJSON(content) {
		finder.visit(doc, "", 0, nil, true)
	}
	var best []*sheet
	most := 0
	for _, s := range finder.sheets {
		for _, c := range s.columns {
			c.grow(s.size)
		}
		if s.rows == "/*" {
			s.rows = ""
		}
		if n := s.setups(); n > most && s.aboutInference() {
			best, most = []*sheet{s}, n
		}
	}
	return best
}

// visit goes through a value that lies within depth objects and arrays, whose facts are in outer.
func (r *rowFinder) visit(n *node, pointer string, depth int, outer []cell, isRow bool) {
	if n.kind == '[' {
		for _, kid := range n.kids {
			r.visit(kid, pointer+"/*", depth+1, outer, true)
		}
		return
	}
	if isRow && n.kind == '{' {
		own := n.cells("", depth)
		r.addRow(pointer, depth, own, outer)
		facts := slices.DeleteFunc(own, func(c cell) bool { return names.Pointer(c.pointer).Fact == "" })
		for i := 0; pointer == "" && i < len(facts); i++ {
			facts[i].pointer = "/" + facts[i].pointer
		}
		outer = append(facts, outer...)
	}
	capture := ""
	if n.keyed() {
		capture = n.capture(pointer, isRow)
	}
	for _, kid := range n.kids {
		if capture != "" && kid.isSetup() {
			r.visit(kid, pointer+"/"+capture, depth+1, outer, true)
		} else if kid.measured && !strings.ContainsAny(kid.key, "{}*") {
			r.visit(kid, pointer+"/"+pointerEscaper.Replace(kid.key), depth+1, outer, false)
		}
	}
}

// capture returns the step of a pointer that takes the keys of an object as a field. A row's own key does not say which.
func (n *node) capture(pointer string, isRow bool) string {
	keys := &column{header: n.key, name: names.Header(n.key)}
	var own []cell
	for _, kid := range n.kids {
		if kid.isSetup() {
			number, err := grid.Parse(kid.key)
			keys.add(kid.key, number, err)
			own = kid.cells("", 0)
		}
	}
	keys.name.Vague = true
	name := keys.fact()
	inRows := slices.ContainsFunc(own, func(c cell) bool { return names.Pointer(c.pointer).Fact == name })
	if name == "" || inRows || keys.merges(name) || strings.Contains(pointer, "{"+name+"}") {
		name = schema.SettingPrefix + cmp.Or(grid.Fold(n.key), "setup")
		if captured := strings.Count(pointer, "{"); captured > 0 && (isRow || strings.Contains(pointer, "{"+name+"}")) {
			name = fmt.Sprint(schema.SettingPrefix, "setup_", captured+1)
		}
	}
	if secret.PrivateKey(n.key) || name != schema.FieldModel && !lo.EveryBy(keys.cells, secret.PlainName) {
		return "*"
	}
	return "{" + name + "}"
}

func (r *rowFinder) addRow(pointer string, depth int, own, outer []cell) {
	i := slices.IndexFunc(r.sheets, func(s *sheet) bool { return s.rows == pointer })
	if i < 0 && len(r.sheets) < sampleTables {
		i, r.sheets = len(r.sheets), append(r.sheets, &sheet{file: r.file, rows: pointer})
	}
	if i < 0 || r.sheets[i].size == sampleRows {
		return
	}
	s := r.sheets[i]
	for _, c := range slices.Concat(own, outer) {
		header := c.pointer
		if !strings.HasPrefix(header, "/") {
			header = strings.Repeat("../", depth-c.depth) + header
		}
		if len(s.columns) < sampleColumns {
			if to := s.column(header, names.Pointer(c.pointer)); len(to.cells) <= s.size {
				number, err := grid.Parse(c.text)
				to.grow(s.size)
				to.add(c.text, number, err)
			}
		}
	}
	s.size++
}

// setups counts the rows that differ in a key, a name or a workload.
func (s *sheet) setups() int {
	if strings.HasSuffix(s.rows, "}") {
		return s.size
	}
	keys := make([]string, s.size)
	for _, c := range s.columns {
		name := c.fact()
		varies := name == schema.FieldDate || name == schema.FieldInputTokens || name == schema.FieldOutputTokens // From request to request.
		if name != "" && !varies || name == "" && !c.numeric() && 2*len(c.texts()) <= s.size+2 {
			for i := range keys {
				keys[i] += c.cells[i] + blank
			}
		}
	}
	slices.Sort(keys)
	return len(slices.Compact(keys))
}
