package intake

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A subject is what a table or a JSON file is about, by its headers or keys.
type subject int

const (
	unrelated subject = iota
	// inference has a speed in tokens, or a timing beside a model or a count of tokens.
	inference
	// people has e-mail addresses, or says who wrote which prompt.
	people
)

// plainTable is the format of tables that are in no tool's layout.
const plainTable = "table"

// These match names as grid.Fold spells them, such as decode_tok_s.
var (
	tokenSpeed = words(`t_s|tk_s|tok(en)?s?_?(per|p)?_?(s|secs?|seconds?)_?(\d+)?|` +
		`(ms|s|time)_?(per)?_?(output_)?tok(en)?|ttft|tpot|itl|first_token|` +
		`(decode|prefill|gen|generation|inference|prompt|output|eval|pp|tg)_?(tps|rate|speed)|avg_ts|(pp|tg)\d+`)
	tokenCount = words(`tok(en)?s|n_(prompt|gen)|eval_count`)
	model      = words(`models?|llm|quant|prompt`)
	timing     = words(`latency|duration|elapsed|ms|secs?|seconds|\w+_s|tps|throughput|` +
		`(wall|total|response|inference|generation|gen|eval|avg)_time`)
	person = regexp.MustCompile(`^(user|customer|account|client|employee|patient|member|author|sender|session)(_?(id|name|ip))?$|` +
		`^(ip|ip_address)$`)
	message = regexp.MustCompile(`^(user_)?(prompts?|messages?|question|query|input|content|conversation|request_body)(_text)?$`)
	address = words(`e_?mail`)
	// mailAddress finds one that is a whole cell or string.
	mailAddress = regexp.MustCompile(`(?m)(^|[",;\t])\w[\w.+-]*@\pL[\pL\d.-]*\.\pL{2,}([",;\t]|$)`)
)

func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + alternatives + `)(_|$)`)
}

// mayBeMapped reports whether a file without results could be a table or JSON.
func mayBeMapped(kind schema.FileKind, file string) bool {
	switch extension := layout.Extension(file); {
	case extension == ".yaml", extension == ".yml":
		return false
	case layout.IsDocument(file):
		return kind == schema.FileTable || kind == schema.FileText
	}
	return kind == schema.FileTable || kind == schema.FileData
}

// subjectOf judges a file by the most private of its tables, and else by any that is about inference.
func subjectOf(data []byte) subject {
	content := ingest.TextAs(data, text.WideEncoding(data))
	content = content[:min(len(content), sampleBytes)]
	if keys := jsonKeys(content); len(keys) > 0 {
		return judge(keys, nil, content)
	}
	found := unrelated
	widest := 1 // A line of CSV that is no wider than an earlier header is a row.
	isHeader := func(t *grid.Table) bool {
		if t.Markdown() || len(t.Keys) <= widest || slices.ContainsFunc(t.Header.Cells, inRow) {
			return t.Ruled
		}
		widest = len(t.Keys)
		return true
	}
	// A document may give the unit of its tables in a heading or a sentence.
	unitInProse := sync.OnceValue(func() bool { return tokenSpeed.MatchString(grid.Fold(string(content))) })
	for _, t := range grid.Find(content, grid.Shape{Accept: isHeader}) {
		var labels []string
		numbers := false
		for i, row := range t.Rows[:min(len(t.Rows), sampleRows)] {
			numbers = numbers || i < firstRows && slices.ContainsFunc(row.Cells, grid.IsNumber)
			labels = append(labels, row.Cells...)
		}
		switch about := judge(t.Keys, labels, content); {
		case len(t.Rows) == 0 || !numbers && !t.Ruled:
		case t.Ruled && about == unrelated && unitInProse():
			found = max(found, inference)
		default:
			found = max(found, about)
		}
	}
	return found
}

func inRow(cell string) bool { return grid.IsNumber(cell) || strings.Contains(cell, "|") }

const (
	// firstRows is how soon a number must follow a header, which tells CSV from a log with commas.
	firstRows = 3
	// sampleBytes and sampleRows bound what is looked at, as a file's start shows its layout.
	sampleBytes = 4 << 20
	sampleRows  = 200
	// maxLabel is the longest cell that may name a figure, as in a table of metrics and values.
	maxLabel = 40
)

// judge goes by the folded names of a table's columns or a file's keys, and by cells that name a speed.
func judge(names, cells []string, content []byte) subject {
	has := func(pattern *regexp.Regexp) bool { return slices.ContainsFunc(names, pattern.MatchString) }
	namesSpeed := func(cell string) bool { return len(cell) <= maxLabel && tokenSpeed.MatchString(grid.Fold(cell)) }
	switch {
	case has(address) || has(message) && (has(person) || mailAddress.Match(content)):
		return people
	case has(tokenSpeed), has(timing) && (has(model) || has(tokenCount)), slices.ContainsFunc(cells, namesSpeed):
		return inference
	}
	return unrelated
}

// jsonKey finds a key, also in JSON with NaN or among log lines, which a strict parser refuses.
var jsonKey = regexp.MustCompile(`[{,]\s*"([^"\\]{1,80})"\s*:`)

// jsonKeys returns the folded keys of JSON or JSON Lines, and none for other text.
func jsonKeys(content []byte) []string {
	if start := bytes.TrimSpace(content); len(start) == 0 || start[0] != '{' && start[0] != '[' || bytes.Contains(content, []byte("\n|")) {
		return nil
	}
	keys := lo.Map(jsonKey.FindAllSubmatch(content, -1), func(m [][]byte, _ int) string { return string(m[1]) })
	return lo.Map(lo.Uniq(keys), func(key string, _ int) string { return secret.KeyWords(key) })
}
