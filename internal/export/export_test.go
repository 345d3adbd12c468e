package export_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/disk"
	"github.com/benchbook/benchbook/internal/export"
	"github.com/benchbook/benchbook/schema"
)

func load(t testing.TB, dir string) *schema.Archive {
	t.Helper()
	fsys, err := disk.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer fsys.Close()
	archive, err := ingest.Load(t.Context(), fsys, ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	compare.Rank(archive.Runs)
	return archive
}

func written(t *testing.T, write func(io.Writer, *schema.Archive) error, archive *schema.Archive) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, archive); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestJSONFitsItsSchema(t *testing.T) {
	text, err := fs.ReadFile(schema.JSONSchemas(), "export.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	exportSchema := jsonschema.MustCompileString("export.schema.json", string(text))
	for _, archive := range []*schema.Archive{load(t, "../../archive"), load(t, "../../ingest/testdata/formats"), {}} {
		var doc any
		if err := json.Unmarshal(written(t, export.JSON, archive), &doc); err != nil {
			t.Fatal(err)
		}
		if err := exportSchema.Validate(doc); err != nil {
			t.Errorf("%#v", err)
		}
	}
}

func TestJSONKeepsFiguresAndUnknowns(t *testing.T) {
	archive := load(t, "../../archive")
	var doc struct {
		Runs []struct {
			ID       string
			Hardware *string
			Metrics  []struct {
				Value float64
				Rank  *int
			}
		}
	}
	if err := json.Unmarshal(written(t, export.JSON, archive), &doc); err != nil || len(doc.Runs) != len(archive.Runs) {
		t.Fatal(len(doc.Runs), err)
	}
	for i, r := range archive.Runs {
		got := doc.Runs[i]
		if got.ID != r.ID || (got.Hardware == nil) != (r.Source.Format == "mtp-sweep") || len(got.Metrics) != len(r.Metrics) {
			t.Fatalf("%s is exported as %+v", r.ID, got)
		}
		for j, m := range r.Metrics {
			if got.Metrics[j].Value != m.Value || (got.Metrics[j].Rank != nil && (!r.Counts() || m.Taint != "")) {
				t.Errorf("%s: %+v is exported as %+v", r.ID, m, got.Metrics[j])
			}
		}
	}
}

func TestCSVKeepsTextAsText(t *testing.T) {
	names := map[string]string{"=SUM(A1)": "'=SUM(A1)", " @x": "' @x", "-1+1": "'-1+1", "a,\"b\"\nc": "a,\"b\"\nc", "模型": "模型", "": ""}
	for name, want := range names {
		measured := &schema.Run{ID: "a/1", Metrics: []schema.Metric{{Name: schema.TTFT, Value: 0.1 + 1e-15}}}
		measured.Model.Value = name
		rows, err := csv.NewReader(bytes.NewReader(written(t, export.CSV, &schema.Archive{Runs: []*schema.Run{measured, {ID: "a/2"}}}))).ReadAll()
		if err != nil || len(rows) != 3 {
			t.Fatal(rows, err)
		}
		cell := func(row int, column string) string { return rows[row][slices.Index(rows[0], column)] }
		value, _ := strconv.ParseFloat(cell(1, "value"), 64)
		if cell(1, "model") != want || value != measured.Metrics[0].Value || cell(1, "n")+cell(1, "min")+cell(2, "value") != "" {
			t.Errorf("%q gives %q", name, rows)
		}
	}
}

func BenchmarkExport(b *testing.B) {
	archive := load(b, cmp.Or(os.Getenv("BENCHBOOK_BENCH_ARCHIVE"), "../../archive"))
	for name, write := range map[string]func(io.Writer, *schema.Archive) error{"json": export.JSON, "csv": export.CSV} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard, archive); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
