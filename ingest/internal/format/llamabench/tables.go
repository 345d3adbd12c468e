package llamabench

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/format/llamalog"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/grid"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

var markdownShape = grid.Shape{
	Hint: "t/s",
	Accept: func(t *grid.Table) bool {
		return t.Has("test", "t_s") && t.Column("size", "params", "backend", "ngl") >= 0
	},
	Row: func(t *grid.Table, cells []string) bool {
		// A row whose test or speed is garbled is still a row, to be reported.
		return slices.ContainsFunc(cells, func(cell string) bool {
			_, ok := parseLabel(cell)
			return ok || (len(cells) == len(t.Keys) && (strings.HasSuffix(cell, " GiB") || strings.Contains(cell, "±")))
		})
	},
}

var csvShape = grid.Shape{
	Hint:   "prompt",
	Accept: func(t *grid.Table) bool { return t.Has("n_prompt", "n_gen", "avg_ts") },
	Row: func(t *grid.Table, cells []string) bool {
		row := grid.Row{Cells: cells}
		return 2*len(cells) > len(t.Keys) && !grid.Summary(cells) &&
			slices.ContainsFunc([]string{"n_prompt", "n_gen", "avg_ts"}, func(key string) bool { return grid.IsNumber(row.Cell(t.Column(key))) })
	},
}

// longNames maps Markdown's column names to the keys of the other forms.
var longNames = map[string]string{
	"model": "model_type", "size": "model_size", "params": "model_n_params", "backend": "backends", "t_s": "avg_ts",
	"ngl": "n_gpu_layers", "threads": "n_threads", "fa": "flash_attn", "sm": "split_mode", "nkvo": "no_kv_offload",
	"ts": "tensor_split", "ot": "tensor_buft_overrides", "dev": "devices", "mmap": "use_mmap", "dio": "use_direct_io",
	"lm": "load_mode", "embd": "embeddings", "nopo": "no_op_offload", "noh": "no_host", "fitt": "fit_target",
	"fitc": "fit_min_ctx", "ncmoe": "n_cpu_moe", "mg": "main_gpu", "mmq": "mul_mat_q",
	"mla": "mla_attn", "amb": "attn_max_batch", "rtr": "repack", "fmoe": "fused_moe",
}

// counts lists the columns of whole numbers.
var counts = []string{"build_number", "n_prompt", "n_gen", "n_depth", "n_batch", "n_ubatch", "n_threads", "n_gpu_layers", "main_gpu", "avg_ns"}

// tableTests reads the rows of tables. It skips a row that only echoes one of the
// JSON tests, as `-o jsonl -oe md` prints each test twice.
func tableTests(out *format.Output, tables, loose []*grid.Table, logs invocations, printed []test) []test {
	echoes := map[[2]float64]bool{}
	for _, t := range printed {
		echoes[rounded(t.row)] = true
	}
	var tests []test
	rows := tree.NewArray(1)
	for i, t := range slices.Concat(tables, loose) {
		if printed == nil && i == 0 {
			out.Form = t.Form()
		}
		for _, row := range t.Comments {
			if csvShape.Row(t, row.Cells) {
				out.ReportLine(schema.RuleIncomplete, schema.Warning, row.Line, "this row is commented out, and is left out", "Nothing, if it is no result; then accept this finding.")
			}
		}
		dates := out.Dates(t, t.Column("test_time"), format.AnyOrder)
		for j, row := range t.Rows {
			log, under := logs.at(row.Line), t
			if log.header != t.Header.Line && t.Markdown() && !continues(t, row) {
				under = cmp.Or(ownHeader(row), t)
			}
			if node := rows.Append(tableRow(out, under, row)); !echoes[rounded(node)] {
				file := cmp.Or(node.Get("model_filename").Text(), log.ModelFile(), scriptsModel(t, row))
				tests = append(tests, test{node, dates[j], file, t.Column("t_s") >= 0, log, i >= len(tables)})
			}
		}
	}
	settleModelFiles(tests)
	return tests
}

// scriptsModel returns the cell of a script's own column "model", where that is a
// file's name and not llama.cpp's description, which has spaces.
func scriptsModel(t *grid.Table, row grid.Row) string {
	if cell := row.Cell(t.Column("model")); !t.Markdown() && !strings.Contains(cell, " ") {
		return cell
	}
	return ""
}

// settleModelFiles takes a command's model from rows of another model that were pasted below its own. A table
// without a command gets the model file of the others with the same type, size and parameters, if they name only one.
func settleModelFiles(tests []test) {
	first, files := map[*invocation][3]string{}, map[[3]string][]string{}
	signature := func(t test) [3]string {
		return [3]string{t.row.Get("model_type").Text(), t.row.Get("model_size").Text(), t.row.Get("model_n_params").Text()}
	}
	for i, t := range tests {
		own := signature(t)
		if t.markdown && t.row.Known() && t.row.Get("model_filename") == nil {
			if first[t.log] = cmp.Or(first[t.log], own); first[t.log] != own {
				tests[i].modelFile = ""
			}
		}
		if tests[i].modelFile != "" && len(files[own]) < 2 && !slices.Contains(files[own], t.modelFile) {
			files[own] = append(files[own], t.modelFile)
		}
	}
	for i, t := range tests {
		if named := files[signature(t)]; len(named) == 1 {
			tests[i].modelFile = named[0]
		}
	}
}

func rounded(row *tree.Node) [2]float64 {
	return [2]float64{math.Round(100 * row.Get("avg_ts").Num()), math.Round(100 * row.Get("stddev_ts").Num())}
}

// depthColumn matches what scripts call n_depth.
var depthColumn = regexp.MustCompile(`^((start|starting|context|ctx|kv)_)?depth$`)

// keyOf returns a column's key in the JSON form.
func keyOf(t *grid.Table, column int) string {
	key, header := t.Keys[column], t.Header.Cell(column)
	if secret.ScrubAddresses(header) != header || strings.Count(header, "/")+strings.Count(header, `\`) > 1 {
		return header // Folded, an address or a path would pass for a name.
	}
	if strings.HasSuffix(key, "depth") && depthColumn.MatchString(key) && t.Column("n_depth", "test") < 0 &&
		grid.IsNumber(t.Rows[0].Cell(column)) {
		return "n_depth"
	}
	return cmp.Or(longNames[key], key)
}

// tableRow returns a row as an object, or null if it was reported.
func tableRow(out *format.Output, t *grid.Table, row grid.Row) *tree.Node {
	node, ok := tree.NewObject(row.Line), out.Aligned(t, row, false)
	for i := 0; ok && i < min(len(t.Keys), maxColumns); i++ {
		var n grid.Number
		switch key := keyOf(t, i); {
		case key == "avg_ts" && grid.Infinite(row.Cell(i)):
			format.Put(node, key, tree.NewNonFinite("infinite", row.Line))
		case key == "test":
			var tokens [3]int
			if tokens, ok = parseLabel(row.Cell(i)); !ok {
				out.ReportCell(t, row, i, "is no test such as pp512 or tg128 @ d4096")
			}
			for j, key := range []string{"n_prompt", "n_gen", "n_depth"} {
				if t.Column(key) < 0 {
					format.PutNumber(node, key, float64(tokens[j]), row.Line)
				}
			}
			format.PutText(node, key, row.Cell(i), row.Line)
		case key == "model_size", key == "model_n_params":
			n, ok = out.Cell(t, row, i, false)
			if scale, known := llamalog.Scales[strings.ToLower(n.Unit)]; known { // Without its size, the row is still valid.
				format.PutNumber(node, key, math.Round(n.Value*scale), row.Line)
			}
		case key == "n_threads" && strings.Contains(row.Cell(i), ","): // A fork prints one count for each phase.
			format.PutText(node, key, row.Cell(i), row.Line)
		case key == "avg_ts", key == "stddev_ts", slices.Contains(counts, key):
			n, ok = out.Cell(t, row, i, slices.Contains(counts, key), "ns", "ts", "t/s", "tok/s", "tokens")
			if format.PutNumber(node, key, n.Value, row.Line); key == "avg_ts" {
				format.PutNumber(node, "stddev_ts", n.Spread, row.Line)
			}
		case key == "samples_ts", key == "samples_ns":
			putSamples(node, key, row.Cell(i), row.Line)
		case key == "gpu_info":
			format.Put(node, key, tree.NewString(row.Cell(i), row.Line)) // An empty list is evidence.
		default:
			format.PutText(node, key, row.Cell(i), row.Line)
		}
	}
	if !ok {
		return tree.NewNull(row.Line)
	}
	format.Put(node, "avg_ts", tree.NewNull(row.Line))
	return node
}

// putSamples reads the list that a script has put into one cell, as "[1.5, 1.6]" or
// "1.5;1.6". Other text stays as it is, for the schema to report.
func putSamples(node *tree.Node, key, cell string, line int) {
	samples := tree.NewArray(line)
	for part := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune("[],;| ", r) }) {
		n, err := grid.Parse(part)
		if err != nil {
			format.PutText(node, key, cell, line)
			return
		}
		samples.Append(tree.NewNumber(n.Value, "", line))
	}
	format.Put(node, key, samples)
}

// maxColumns limits the columns read; real builds print far fewer.
const maxColumns = 200
