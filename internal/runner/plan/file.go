package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/samber/lo"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/internal/runner"
)

// A file is a plan as it is written.
type file struct {
	Name     string   `yaml:"name"`
	Title    string   `yaml:"title"`
	Baseline string   `yaml:"baseline"`
	Seed     *integer `yaml:"seed"`
	Workload workload `yaml:"workload"`
	Grid     grid     `yaml:"grid"`
	Arms     []arm    `yaml:"arms"`
	server   `yaml:",inline"`
}

type arm struct {
	Name string `yaml:"name"`
	// Args follow the command.
	Args   words `yaml:"args"`
	server `yaml:",inline"`
}

// A server is the keys that an arm can have, and the plan for all its arms.
type server struct {
	URL          string            `yaml:"url"`
	Command      words             `yaml:"command"`
	Env          map[string]string `yaml:"env"`
	StartTimeout time.Duration     `yaml:"start_timeout"`
	Model        string            `yaml:"model"`
	Remote       bool              `yaml:"remote"`
	Stated       record.Setup      `yaml:",inline"`
}

type workload struct {
	API          string         `yaml:"api"`
	InputTokens  list[integer]  `yaml:"input_tokens"`
	OutputTokens list[integer]  `yaml:"output_tokens"`
	Depth        list[integer]  `yaml:"depth"`
	Concurrency  list[integer]  `yaml:"concurrency"`
	Rate         list[float64]  `yaml:"rate"`
	Requests     integer        `yaml:"requests"`
	Warmup       *integer       `yaml:"warmup"`
	WarmupTime   *time.Duration `yaml:"warmup_time"`
	Repeats      integer        `yaml:"repeats"`
	WarmCache    bool           `yaml:"warm_cache"`
	Facts        integer        `yaml:"facts"`
	Suite        string         `yaml:"suite"`
	Temperature  *float64       `yaml:"temperature"`
	ExtraBody    jsonText       `yaml:"extra_body"`
}

var (
	unknownKey = regexp.MustCompile(`field (.*) not found in type .*`)
	wrongType  = regexp.MustCompile(`cannot unmarshal !!\w+ (.*)into (.*)`)
)

func decode(data []byte) (*file, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	var f file
	err := decoder.Decode(&f)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("the plan is empty")
	}
	if mistakes, ok := errors.AsType[*yaml.TypeError](err); ok {
		const shown = 5
		text := strings.Join(mistakes.Errors[:min(len(mistakes.Errors), shown)], "; ")
		if first := mistakes.Errors[0]; unknownKey.MatchString(first) {
			text = unknownKey.ReplaceAllString(first, `unknown key "$1"`)
		} else if m := wrongType.FindStringSubmatch(first); m != nil && m[2] == "time.Duration" {
			text = wrongType.ReplaceAllString(first, `${1}is not a duration such as 90s`)
		} else if m != nil {
			text = wrongType.ReplaceAllString(first, `the value ${1}is of the wrong kind`)
		}
		return nil, errors.New(text)
	}
	return &f, err
}

func errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

// An integer refuses 1.5, which the YAML library would cut to 1.
type integer int

func (i *integer) UnmarshalYAML(n *yaml.Node) error {
	v, err := strconv.Atoi(n.Value)
	if err != nil {
		return errorAt(n, "%q is not a whole number", n.Value)
	}
	*i = integer(v)
	return nil
}

func ints(values []integer) []int {
	return lo.Map(values, func(v integer, _ int) int { return int(v) })
}

// A list may be written as its only value.
type list[T any] []T

func (l *list[T]) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.SequenceNode {
		return n.Decode((*[]T)(l))
	}
	*l = make(list[T], 1)
	return n.Decode(&(*l)[0])
}

// words are a list, or a line that is split as a shell would split it.
type words []string

func (w *words) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		split, err := plain.ShellSplit(n.Value)
		if err != nil {
			return errorAt(n, "%v", err)
		}
		*w = split
		return nil
	}
	for _, item := range n.Content {
		if item.Kind == yaml.MappingNode {
			return errorAt(item, `in a list, a word in braces needs quotes: "{port}"`)
		}
	}
	return n.Decode((*[]string)(w))
}

// jsonText is a JSON object, written as YAML or as a string.
type jsonText string

func (j *jsonText) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*j = jsonText(n.Value)
		return nil
	}
	var object map[string]any
	if err := n.Decode(&object); err != nil {
		return err
	}
	text, err := json.Marshal(object, json.Deterministic(true))
	if err != nil {
		return errorAt(n, "this cannot be written as JSON")
	}
	*j = jsonText(text)
	return nil
}

// A grid is the values of each setting, in the order written.
type grid [][]setting

type setting struct{ name, value string }

func (g *grid) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return errorAt(n, "a grid gives each setting a list of values")
	}
	for pair := range slices.Chunk(n.Content, 2) {
		name := pair[0].Value
		var values list[string]
		if err := pair[1].Decode(&values); err != nil {
			return err
		}
		if len(values) == 0 || slices.ContainsFunc(*g, func(other []setting) bool { return other[0].name == name }) {
			return errorAt(pair[0], "%q must stand in the grid once, with at least one value", name)
		}
		if slices.ContainsFunc(values, func(value string) bool { return runner.Private(name, value) }) {
			return errorAt(pair[0], "a grid's values name its arms in the record, so addresses and keys belong under \"arms\"")
		}
		*g = append(*g, lo.Map(values, func(value string, _ int) setting { return setting{name, value} }))
	}
	return nil
}

var errTooManyArms = fmt.Errorf("the plan has more than %d arms", maxArms)

// points returns every combination. An empty grid has one, with no settings.
func (g *grid) points(limit int) ([][]setting, error) {
	points := [][]setting{nil}
	for _, values := range *g {
		if len(points)*len(values) > limit {
			return nil, errTooManyArms
		}
		points = lo.CrossJoinBy2(points, values, func(point []setting, s setting) []setting { return append(slices.Clip(point), s) })
	}
	return points, nil
}
