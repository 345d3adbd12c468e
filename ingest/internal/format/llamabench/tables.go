package llamabench

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

var markdownShape = grid.Shape{
	Hint: "t/s",
	Header: func(keys []string) bool {
		return grid.HasAll(keys, "test", "t_s") && slices.ContainsFunc(keys, func(key string) bool {
			return key == "size" || key == "params" || key == "backend" || key == "ngl"
		})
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
	Header: func(keys []string) bool { return grid.HasAll(keys, "n_prompt", "n_gen", "avg_ts") },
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

var scales = map[string]float64{"": 1, "mib": 1 << 20, "gib": 1 << 30, "m": 1e6, "b": 1e9}

// tableTests reads the rows of the file's tables. It skips a row that only
// echoes one of the JSON tests, as `-o jsonl -oe md` prints each test twice.
func tableTests(in *format.Input, out *format.Output, printed []test) []test {
	tables := append(out.Tables(in, markdownShape), out.Tables(in, csvShape)...)
	slices.SortFunc(tables, func(a, b *grid.Table) int { return a.Header.Line - b.Header.Line })
	echoes := map[[2]float64]bool{}
	for _, t := range printed {
		echoes[rounded(t.row)] = true
	}
	var tests []test
	rows, logs := tree.NewArray(1), readLogs(in.Text, tables)
	for i, t := range tables {
		if printed == nil && i == 0 {
			out.Form = t.Form()
		}
		dates := out.Dates(t, t.Column("test_time"), format.AnyOrder)
		for j, row := range t.Rows {
			if node := rows.Append(tableRow(out, t, row)); !echoes[rounded(node)] {
				tests = append(tests, test{node, dates[j], cmp.Or(node.Get("model_filename").Text(), logs[i].modelFile), t.Column("t_s") >= 0, logs[i]})
			}
		}
	}
	shareModelFiles(tests)
	return tests
}

// shareModelFiles gives a table without a command the model file of the others
// with the same type, size and parameters, if they name only one.
func shareModelFiles(tests []test) {
	signature := func(t test) [3]string {
		return [3]string{t.row.Get("model_type").Text(), t.row.Get("model_size").Text(), t.row.Get("model_n_params").Text()}
	}
	files := map[[3]string]string{}
	for _, t := range tests {
		if file, seen := files[signature(t)]; t.modelFile != "" && !seen {
			files[signature(t)] = t.modelFile
		} else if t.modelFile != "" && file != t.modelFile {
			files[signature(t)] = ""
		}
	}
	for i, t := range tests {
		tests[i].modelFile = cmp.Or(t.modelFile, files[signature(t)])
	}
}

func rounded(row *tree.Node) [2]float64 {
	return [2]float64{math.Round(100 * row.Get("avg_ts").Num()), math.Round(100 * row.Get("stddev_ts").Num())}
}

// tableRow returns a row as an object, or null if it was reported.
func tableRow(out *format.Output, t *grid.Table, row grid.Row) *tree.Node {
	node, ok := tree.NewObject(row.Line), out.Aligned(t, row, false)
	for i := 0; ok && i < min(len(t.Keys), maxColumns); i++ {
		switch key := cmp.Or(longNames[t.Keys[i]], t.Keys[i]); {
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
		case key == "avg_ts", key == "stddev_ts", key == "model_size", key == "model_n_params", slices.Contains(counts, key):
			ok = putFigure(out, t, row, i, key, node)
		default:
			format.PutText(node, key, row.Cell(i), row.Line)
		}
	}
	if !ok {
		return tree.NewNull(row.Line)
	}
	if node.Get("avg_ts") == nil {
		node.Put("avg_ts", tree.NewNull(row.Line))
	}
	return node
}

// maxColumns limits the columns read; real builds print far fewer.
const maxColumns = 200

func putFigure(out *format.Output, t *grid.Table, row grid.Row, column int, key string, node *tree.Node) bool {
	if key == "n_threads" && strings.Contains(row.Cell(column), ",") { // A fork prints one count for each phase.
		format.PutText(node, key, row.Cell(column), row.Line)
		return true
	}
	sized := strings.HasPrefix(key, "model_")
	n, ok := out.Cell(t, row, column, slices.Contains(counts, key))
	scale, known := scales[strings.ToLower(n.Unit)]
	switch {
	case !ok:
	case sized && known:
		format.PutNumber(node, key, math.Round(n.Value*scale), row.Line)
	case sized: // A size in an unknown unit is skipped; the row is still valid.
	case n.Unit != "" && !slices.Contains([]string{"ns", "ts", "t/s", "tok/s", "tokens"}, strings.ToLower(n.Unit)):
		out.ReportCell(t, row, column, "has a unit that llama-bench does not print")
		return false
	default:
		format.PutNumber(node, key, n.Value, row.Line)
		if key == "avg_ts" {
			format.PutNumber(node, "stddev_ts", n.Spread, row.Line)
		}
	}
	return ok
}
