package format

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/text"
)

// LongestLine bounds the console lines that are searched for figures.
const LongestLine = 4096

// Blocks describes the results that a tool prints as blocks of lines.
type Blocks struct {
	// A text that has a block has one of the Phrases as it stands or, with AnyCase, in any letter case.
	Phrases []string
	AnyCase bool
	// Parse scans a text, and starts and fills each block.
	Parse func(c *Console)
	// Keep, if set, tells a block that has ended from lines that only look like the start of one.
	Keep func(block *tree.Node) bool
	// Last, if set, is the path of the figure without which a block is cut off.
	Last string
}

// Find returns the blocks of a file, as the elements of one array. It stops once there are too many.
// The input keeps them, so that detecting and reading parse it once.
func (b *Blocks) Find(in *Input) []*Result {
	if in.blocks != nil && slices.Equal(in.phrases, b.Phrases) {
		return in.blocks
	}
	has := in.Prints
	if b.AnyCase {
		has = in.Mentions
	}
	if !slices.ContainsFunc(b.Phrases, has) {
		return nil
	}
	c := Console{Scanner: text.NewScanner(in.Text), Text: in.Text, blocks: b, all: tree.NewArray(1)}
	b.Parse(&c)
	if c.End(); c.Ended != nil {
		in.phrases, in.blocks = b.Phrases, c.Ended
	}
	return c.Ended
}

// A Console collects the blocks of a text, line by line.
type Console struct {
	text.Scanner
	Text []byte
	// Open is the block that lines are added to, or nil.
	Open  *Result
	Ended []*Result
	// Call holds the arguments of the next block.
	Call Arguments
	// Match holds the groups of the pattern that Is tried last.
	Match []string

	pattern *Pattern
	blocks  *Blocks
	all     *tree.Node
}

// Scan moves to the next line, and reports whether there is one to read.
func (c *Console) Scan() bool { return len(c.Ended) <= limits.Rows && c.Scanner.Scan() }

// Start ends the open block, and opens one on this line, with the arguments since the last.
func (c *Console) Start() {
	c.End()
	c.Open, c.Call = &Result{Node: c.all.Append(tree.NewObject(c.Number)), Printed: true, Call: c.Call}, Arguments{}
}

// End ends the open block, if there is one.
func (c *Console) End() {
	if c.Open != nil && (c.blocks.Keep == nil || c.blocks.Keep(c.Open.Node)) {
		if c.blocks.Last != "" && c.Get(c.blocks.Last) == nil {
			c.Open.MarkCut()
		}
		c.Ended = append(c.Ended, c.Open)
	}
	c.Open = nil
}

// Get returns what the open block has at a path, or nil.
func (c *Console) Get(path string) *tree.Node {
	if c.Open == nil {
		return nil
	}
	return c.Open.Follow(path)
}

// Put is PutFigure for a path in the open block.
func (c *Console) Put(path, printed string) {
	object, key := c.place(path)
	PutFigure(object, key, printed, c.Number)
}

// PutText is Put for text.
func (c *Console) PutText(path, s string) {
	object, key := c.place(path)
	PutText(object, key, s, c.Number)
}

// place returns the object that a path ends in, and its last key. It adds the objects on the way.
func (c *Console) place(path string) (*tree.Node, string) {
	object, keys := c.Open.Node, strings.Split(path, "/")
	for _, key := range keys[:len(keys)-1] {
		Put(object, key, tree.NewObject(c.Number))
		object = object.Get(key)
	}
	return object, keys[len(keys)-1]
}

// Is reports whether a pattern matches this line, and sets Match.
func (c *Console) Is(p *Pattern) bool {
	c.pattern, c.Match = p, p.Groups(c.Line)
	return c.Match != nil
}

// PutGroups is Pattern.Put for the last match, in the open block.
func (c *Console) PutGroups() { c.pattern.Put(c.Open.Node, c.Line, c.Number) }

// ReadCommand reports whether this line has a program's name, and takes the flags after it into Call.
func (c *Console) ReadCommand(program *Pattern) bool {
	if c.Is(program) {
		c.Call.ReadCommand(&c.Scanner, program.FindStringIndex(c.Line)[1])
	}
	return c.Match != nil
}

// A Pattern is one kind of line.
type Pattern struct {
	hint string
	*regexp.Regexp
}

// Line compiles a pattern. Hint is a part of every match that is cheap to look for.
func Line(hint, expr string) *Pattern { return &Pattern{hint, regexp.MustCompile(expr)} }

// Groups returns the first match in a line and its groups, or nil.
func (p *Pattern) Groups(line string) []string {
	if !strings.Contains(line, p.hint) {
		return nil
	}
	return p.FindStringSubmatch(line)
}

// Put is PutFigure for each named group of the first match in a line, under its name.
func (p *Pattern) Put(object *tree.Node, line string, number int) {
	for i, printed := range p.Groups(line) {
		if name := p.SubexpNames()[i]; name != "" {
			PutFigure(object, name, printed, number)
		}
	}
}

// Matches reports whether a line has a match.
func (p *Pattern) Matches(line string) bool {
	return strings.Contains(line, p.hint) && p.MatchString(line)
}

// Put adds a member to a row that is being built from text, unless the row has the key.
func Put(object *tree.Node, key string, member *tree.Node) {
	if object.Get(key) == nil {
		object.Put(key, member)
	}
}

// PutNumber is Put for a number, which must be finite.
func PutNumber(object *tree.Node, key string, v float64, line int) {
	if !math.IsNaN(v) && !math.IsInf(v, 0) {
		Put(object, key, tree.NewNumber(v, "", line))
	}
}

// PutText is Put for text, which must not be empty.
func PutText(object *tree.Node, key, s string, line int) {
	if s != "" {
		Put(object, key, tree.NewString(s, line))
	}
}

// PutFigure is Put for a printed number, unless it is blank or infinite. What
// is no number stays text, for the schema to report.
func PutFigure(block *tree.Node, key, printed string, line int) {
	word := strings.ToLower(strings.Trim(printed, "+- "))
	switch n, err := grid.Parse(printed); {
	case err == nil:
		PutNumber(block, key, n.Value, line)
	case !errors.Is(err, grid.ErrBlank) && !slices.Contains([]string{"inf", "nan", "nan(ind)", "none"}, word):
		PutText(block, key, printed, line)
	}
}

// Number returns the number that a text is, or NaN.
func Number(s string) float64 {
	if v, err := strconv.ParseFloat(s, 64); err == nil {
		return v
	}
	return math.NaN()
}
