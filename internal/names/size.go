package names

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/schema"
)

var (
	// A size in millions has two digits or more, as "1M" is a context length.
	totalSize  = regexp.MustCompile(`(?i)(?:^|[^0-9a-z.])(\d{1,4}(?:\.\d+)?[BT]|\d{2,4}M)(?:$|[^0-9a-z])`)
	activeSize = regexp.MustCompile(`(?i)[^0-9a-z]A(\d{1,4}(?:\.\d+)?[BM])(?:$|[^0-9a-z])`)
	// byExperts matches Llama 4's "17B-16E", whose size is the active one.
	byExperts = regexp.MustCompile(`(?i)\dB[-_ ]\d+E(?:$|[^0-9a-z])`)
	// ambiguousSize matches "2-1_6b" and "llama_3_8b": the underscore may be a point.
	ambiguousSize = regexp.MustCompile(`(?i)[^0-9a-z.]\d+_\dB`)
)

// Size reads the parameter counts in a model's name, such as "Qwen3-30B-A3B".
// Names such as "8x7B" and "E4B" give no total, so it stays unknown.
var Size = Memo(func(model string) schema.ModelSize {
	total := parameterCount(totalSize, model)
	switch {
	case byExperts.MatchString(model):
		return schema.ModelSize{Active: total}
	case ambiguousSize.MatchString(model):
		total = 0
	}
	return schema.ModelSize{Parameters: total, Active: parameterCount(activeSize, model)}
})

func parameterCount(pattern *regexp.Regexp, model string) int64 {
	m := pattern.FindStringSubmatch(model)
	if m == nil {
		return 0
	}
	last := len(m[1]) - 1
	n, _ := strconv.ParseFloat(m[1][:last], 64) // The pattern admits only numbers.
	return int64(math.Round(n * map[string]float64{"M": 1e6, "B": 1e9, "T": 1e12}[strings.ToUpper(m[1][last:])]))
}
