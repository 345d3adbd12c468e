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
	Name     string               `yaml:"name"`
	Title    string               `yaml:"title"`
	Baseline string               `yaml:"baseline"`
	Seed     flagValue            `yaml:"seed"`
	Workload map[string]flagValue `yaml:"workload"`
	Grid     grid                 `yaml:"grid"`
	Arms     []arm                `yaml:"arms"`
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

// Mistakes as the YAML library words them, which is by our Go types.
var (
	unknownKey  = regexp.MustCompile(`field (.*) not found in type .*`)
	notDuration = regexp.MustCompile(`cannot unmarshal !!\w+ (.*)into time.Duration`)
	wrongType   = regexp.MustCompile(`cannot unmarshal !!\w+ (.*)into .*`)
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
		text := unknownKey.ReplaceAllString(mistakes.Errors[0], `unknown key "$1"`)
		text = notDuration.ReplaceAllString(text, `${1}is not a duration such as 90s`)
		return nil, errors.New(wrongType.ReplaceAllString(text, `the value ${1}is of the wrong kind`))
	}
	return &f, err
}

func errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

// A list may be written as its only value.
type list []string

func (l *list) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind == yaml.ScalarNode {
		*l = list{n.Value}
		return nil
	}
	return n.Decode((*[]string)(l))
}

// A flagValue is a value as a flag takes it: a list with commas, and a mapping as JSON.
type flagValue struct {
	text string
	line int
}

func (v *flagValue) UnmarshalYAML(n *yaml.Node) error {
	var items list
	var object map[string]any
	switch v.line = n.Line; {
	case n.Decode(&items) == nil:
		v.text = strings.Join(items, ",")
	default:
		err := n.Decode(&object)
		text, jsonErr := json.Marshal(object, json.Deterministic(true))
		if v.text = string(text); err != nil || jsonErr != nil {
			return errorAt(n, "this is no value, list of values or JSON object")
		}
	}
	return nil
}

// as spells the value for a type of flag. A flag has fewer words for a switch than YAML,
// takes 010 for an octal number, and knows no 1_000.
func (v flagValue) as(flagType string) string {
	var on bool
	switch whole, err := strconv.Atoi(v.text); {
	case flagType == "bool" && yaml.Unmarshal([]byte(v.text), &on) == nil:
		return strconv.FormatBool(on)
	case flagType == "int" && err == nil:
		return strconv.Itoa(whole)
	case strings.HasPrefix(flagType, "float"):
		return strings.ReplaceAll(v.text, "_", "")
	}
	return v.text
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

// A grid is every combination of its settings' values, in the order written.
type grid [][]setting

type setting struct{ name, value string }

func (g *grid) UnmarshalYAML(n *yaml.Node) error {
	if n.Kind != yaml.MappingNode {
		return errorAt(n, "a grid gives each setting a list of values")
	}
	points := grid{nil}
	for pair := range slices.Chunk(n.Content, 2) {
		name := pair[0].Value
		var values list
		switch err := pair[1].Decode(&values); {
		case err != nil:
			return err
		case len(values) == 0 || has(points[0], name):
			return errorAt(pair[0], "%q must stand in the grid once, with at least one value", name)
		case slices.ContainsFunc(values, func(value string) bool { return runner.Private(name, value) }):
			return errorAt(pair[0], `a grid's values name its arms in the record, so addresses and keys belong under "arms"`)
		case len(points)*len(values) > maxArms:
			return errTooManyArms
		}
		points = lo.CrossJoinBy2(points, values, func(point []setting, value string) []setting {
			return append(slices.Clip(point), setting{name, value})
		})
		*g = points
	}
	return nil
}

func has(point []setting, name string) bool {
	return slices.ContainsFunc(point, func(s setting) bool { return s.name == name })
}
