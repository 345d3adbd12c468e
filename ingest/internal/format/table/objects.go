package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/schema"
)

// Objects reads JSON and JSON Lines as the format "table": an object is a row, whose
// headers are pointers. It is sure only of a file whose map states `rows`. Any other may be
// a tool's result in a script's wrapper, so it comes last, by Fits.
type Objects struct{ Reader }

// Accepts implements format.Adviser.
func (Objects) Accepts(in *format.Input) bool {
	if in.RowsAt == nil {
		return false
	}
	found, _ := selectRows(in.JSON().Docs, in.RowsAt.Text())
	return len(found) > 0
}

// Detect implements format.Reader.
func (r Objects) Detect(in *format.Input) float64 {
	switch {
	case r.Accepts(in):
		return format.Sure
	case in.Name != "" && len(in.JSON().Docs) > 0 && !in.Prose():
		return someLikeness
	}
	return 0
}

const (
	// someLikeness makes a reader the nearest one only where no tool's is near.
	someLikeness = 0.3
	// sampleRows is how many rows decide whether a file holds results.
	sampleRows = 1000
)

// sample returns the first rows of a file as a sheet, or else what is wrong with `rows`.
func sample(in *format.Input) (*sheet, string) {
	found, problem := selectRows(in.JSON().Docs, in.RowsAt.Text())
	return newDocument(in).objectSheet(found[:min(len(found), sampleRows)], new(format.Output)), problem
}

// Fits reports whether the file has a figure that its map names, or a ranked one under one of our own names.
func (Objects) Fits(in *format.Input) bool {
	s, _ := sample(in)
	return slices.ContainsFunc(s.columns, func(c *column) bool {
		if c.entry != nil {
			return c.metric && s.has(c.index)
		}
		return c.metric && schema.Define(c.field).Better != schema.Neutral && s.Any(c.index, sampleRows, grid.IsNumber)
	})
}

// Advise implements format.Adviser.
func (Objects) Advise(in *format.Input) (line int, message, remedy string) {
	s, problem := sample(in)
	return 1, cmp.Or(problem, misfit(in, s.keys())), remedyMisfit
}

// Read implements format.Reader.
func (Objects) Read(in *format.Input, out *format.Output) {
	doc := newDocument(in)
	found, _ := selectRows(in.JSON().Docs, in.RowsAt.Text())
	if most, noun := doc.mostRows(); len(found) > most {
		out.Exceed("the file", most, noun)
		return
	}
	if s := doc.objectSheet(found, out); out.Exceeded == "" {
		keys := s.keys()
		s.rows = slices.DeleteFunc(s.rows, s.omitsAggregate)
		s.read()
		doc.report(out, s.Header.Line, keys)
	}
	out.ReportJSON(in.JSON())
}

// A member is a value with the path that leads to it.
type member struct {
	path  string
	value *tree.Node
}

const (
	// maxMembers bounds the keys that no map names, among the rows and in each object above them.
	maxMembers = 100
	// maxDepth bounds the objects within one another that such a key may stand in.
	maxDepth = 4
)

// A flattener turns objects into the rows of a table.
type flattener struct {
	*mapping
	// headers starts with the captures of `rows`, and goes on with the keys of the map up to named.
	headers         []string
	captures, named int
	// places has that of each key, and previous is the one that was last asked for.
	places   map[memberKey]*place
	previous *place
	// holders marks the values that are rows or hold some. The other maps keep what many rows ask of one object.
	holders map[*tree.Node]bool
	members map[member][]member
	outer   map[member]*tree.Node
	// latest is the row that is being made, and facts holds what the objects above it have under our names.
	latest *row
	facts  []member
}

// A memberKey is the path of a scalar or an object within the rows.
type memberKey struct {
	path     string
	isObject bool
}

// A place is where a key's value goes.
type place struct {
	memberKey
	// column is -1 for an object, and for a key beyond the limit. Open marks an object whose members may have columns.
	column int
	open   bool
	// next is the key that last followed it. Rows repeat their keys in order, so this spares most of them a search.
	next *place
}

// objectSheet returns the table of some objects. Its first columns are those that the map
// names, and the others all that the objects have besides.
func (doc *document) objectSheet(objects []object, out *format.Output) *sheet {
	f := flattener{
		mapping: doc.mappingAt(0), places: map[memberKey]*place{}, previous: new(place),
		holders: map[*tree.Node]bool{}, members: map[member][]member{}, outer: map[member]*tree.Node{},
	}
	f.exact = true
	f.nameColumns(doc.in.RowsAt.Text())
	for _, o := range objects {
		for n := o.Node; !f.holders[n] && n != o.root; n = n.Parent() {
			if n.Parent().Kind() == tree.Object {
				f.holders[n] = true
			}
		}
	}
	var rows []*row
	for i, o := range objects {
		if o.Cut() || o.Kind() != tree.Object && (f.entries["."] == nil || !o.Known()) {
			continue
		}
		if rows = append(rows, f.row(o, i+1)); len(rows)*len(f.headers) > limits.Values {
			out.Exceed("the file", limits.Values, "value")
			break
		}
	}
	t := grid.NewTable(',', f.headers, lo.Map(rows, func(r *row, _ int) grid.Row { return r.Row })...)
	t.Spell = func(row, column int) string { return rows[row].Cell(column) }
	t.Header.Line = max(t.Header.Line, 1)
	return doc.newSheet(t, f.mapping, slices.Clone(rows), out)
}

func (f *flattener) add(header string) {
	if k := (memberKey{path: header}); f.places[k] == nil {
		f.places[k], f.headers = &place{memberKey: k, column: len(f.headers)}, append(f.headers, header)
	}
}

func (f *flattener) nameColumns(rows string) {
	for token := range strings.SplitSeq(rows, "/") {
		if placeholder.MatchString(token) {
			entry := tree.NewObject(0)
			entry.Put("pattern", tree.NewString(tree.Unescape(token), 0))
			entry.Put("group", tree.NewBool(true, 0))
			f.entries[token] = entry
			f.add(token)
		}
	}
	f.captures = len(f.headers)
	for _, entry := range f.listed {
		f.add(entry.Key())
		for _, choice := range choicesOf(entry) {
			for _, condition := range choice.Get("where").Items() {
				f.add(condition.Key())
			}
		}
	}
	f.named = len(f.headers)
}

func (f *flattener) row(o object, number int) *row {
	r := &row{Row: grid.Row{Line: o.Line()}, number: number, node: o.StandIn(tree.NewObject(o.Line()))}
	r.values = make([]*tree.Node, len(f.headers))
	for i, kid := range o.keyed[:min(len(o.keyed), f.captures)] {
		r.values[i] = kid.StandIn(tree.NewString(keyOf(kid), kid.Line()))
	}
	for i := f.captures; i < f.named; i++ {
		r.values[i] = f.lookUp(o, f.headers[i])
	}
	named := r.values[:f.named]
	if f.latest != nil && f.latest.node.Parent() == o.Parent() {
		r.around = f.latest.around
	} else {
		others := slices.DeleteFunc(f.around(o), func(m member) bool { return slices.Contains(named, m.value) })
		f.facts, r.around = lo.FilterReject(others, func(m member, _ int) bool { return isOuterFact(m.path) })
	}
	f.latest = r
	flatten(o.Node, make([]byte, 0, 128), 0, f.put)
	for _, m := range f.facts {
		f.put([]byte(m.path), m.value)
	}
	return r
}

// put gives the latest row the value of a key that the map does not name. Of an object it reports whether to go on into it.
func (f *flattener) put(path []byte, n *tree.Node) bool {
	if slices.Contains(f.latest.values[:f.named], n) {
		return false
	}
	p, isObject := f.previous.next, n.Kind() == tree.Object
	if p == nil || p.path != string(path) || p.isObject != isObject {
		p = f.placeOf(memberKey{string(path), isObject})
	}
	f.previous.next, f.previous = p, p
	if p.column >= f.named {
		f.latest.set(p.column, n)
	}
	return p.open
}

// placeOf gives a new key a column while there is room. Beyond that, only our own names get one.
func (f *flattener) placeOf(k memberKey) *place {
	switch others := len(f.headers) - f.named; {
	case f.places[k] != nil:
	case k.isObject:
		f.places[k] = &place{memberKey: k, column: -1, open: others < maxMembers || mayStartPlain(grid.Fold(k.path))}
	case others < maxMembers || others < maxColumns && plainColumn(grid.Fold(k.path)) != nil:
		f.add(k.path)
	default:
		f.places[k] = &place{memberKey: k, column: -1}
	}
	return f.places[k]
}

func (f *flattener) lookUp(o object, header string) *tree.Node {
	from, path := o.start(header)
	if path == "." {
		return from
	} else if from == o.Node {
		return from.Follow(path)
	}
	n, known := f.outer[member{path, from}]
	if !known {
		n = from.Follow(path)
		f.outer[member{path, from}] = n
	}
	return n
}

// flatten visits the members of an object but for its arrays, and those of each object for which the visit
// returns true. A path is valid only during its visit.
func flatten(object *tree.Node, prefix []byte, depth int, visit func(path []byte, n *tree.Node) bool) {
	if object.Kind() != tree.Object || depth > maxDepth {
		return
	}
	for _, n := range object.Items() {
		path := append(prefix, n.Key()...)
		if n.Kind() != tree.Array && visit(path, n) {
			flatten(n, append(path, '/'), depth+1, visit)
		}
	}
}

// around returns the scalars of the objects above a row, from the nearest, under the keys that a map would use.
func (f *flattener) around(o object) (all []member) {
	for n, up := o.Node, "../"; n != o.root; n, up = n.Parent(), up+"../" {
		above := member{up, n.Parent()}
		if above.value == o.root {
			above.path = "/"
		} else if n == o.Parent() && n.Kind() == tree.Array {
			above.path = "../"
		}
		members, known := f.members[above]
		if !known {
			flatten(above.value, []byte(above.path), 0, func(path []byte, n *tree.Node) bool {
				if !f.holders[n] && n.Kind() != tree.Object {
					members = append(members, member{string(path), n})
				}
				return !f.holders[n]
			})
			f.members[above] = members
		}
		all = append(all, members[:min(len(members), maxMembers-len(all))]...)
	}
	return all
}

// isOuterFact reports whether a key above the rows is one of our names for a fact, which then holds for each.
// A figure, a status or a note there is about the file.
func isOuterFact(path string) bool {
	name := strings.TrimLeft(path, "./")
	_, isField := lookUpField(name)
	return isField && plainColumn(name) != nil
}

// keys returns what a map could name in this sheet.
func (s *sheet) keys() []string {
	keys := lo.Filter(s.Header.Cells, func(_ string, i int) bool { return s.has(i) })
	if len(s.rows) > 0 {
		for _, m := range s.rows[0].around {
			keys = append(keys, m.path)
		}
	}
	return keys
}

// has reports whether any row has a column. A table has all that its header names.
func (s *sheet) has(index int) bool {
	return !s.exact || slices.ContainsFunc(s.rows, func(r *row) bool { return r.value(index) != nil })
}
