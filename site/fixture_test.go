package site_test

import (
	"bytes"
	"compress/zlib"
	"encoding/json"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/afero"
	"golang.org/x/net/html"

	"github.com/benchbook/benchbook/ingest"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site"
)

// awkward are names that must stay text, and stay apart.
var awkward = []string{
	"</script><img src=x onerror=alert(1)>", "__f__alert(1)__f__", "../../x", "CON", "=SUM(A1)", "显卡一号", "显卡二号",
	"rig", "Rig", "rig!", "index", "unknown", `"'{a|b}{c} %s $&`, "__proto__",
	strings.Repeat("long", 200) + "A" + strings.Repeat("long", 200), strings.Repeat("long", 200) + "B" + strings.Repeat("long", 200),
}

func starter(t testing.TB) *schema.Archive {
	t.Helper()
	archive, err := ingest.Load(t.Context(), afero.NewBasePathFs(afero.NewOsFs(), filepath.Join("..", "archive")), ingest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

// newRun makes a complete run with a decode rate and a quality score.
func newRun(file, key, hardware, model string, decode float64) *schema.Run {
	r := &schema.Run{
		ID: file + "/" + key, Key: key, Status: schema.Complete, Source: schema.Source{File: "results/" + file, Format: "test", Line: 3},
		Workload: schema.Workload{Task: schema.TextGeneration, InputTokens: new(512), OutputTokens: new(128), Concurrency: new(1)},
		Metrics: []schema.Metric{
			{Name: schema.DecodeTPS, Stat: schema.StatMedian, Clock: schema.ClockClient, Value: decode, Pointer: "/decode", Line: 7},
			{Name: schema.Quality, Stat: schema.StatSingle, Clock: schema.ClockUnknown, Suite: "checks", Value: 100 - 500/(decode+10), Pointer: "/quality"},
		},
	}
	r.Hardware.Value, r.Model.Value, r.Engine.Value = hardware, model, "engine"
	return r
}

// awkwardArchive has an awkward name in every place that takes one.
func awkwardArchive() *schema.Archive {
	a := &schema.Archive{Config: schema.Config{Title: awkward[0], Description: awkward[0]}}
	study := &schema.Study{ID: awkward[0], Title: awkward[0], Baseline: awkward[1], Notes: awkward}
	for i, name := range awkward {
		for j, pair := range [][2]string{{name, awkward[0]}, {awkward[0], name}} {
			r := newRun(awkward[j+2], name, pair[0], pair[1], float64(10+3*i+j))
			r.Label, r.Quant.Value, r.Backend.Value, r.Notes = name, name, name, []string{name}
			r.Workload.Suite, r.Metrics[1].Suite = awkward[0], awkward[0]
			r.Set(awkward[0], name, schema.FromSidecar)
			r.Metrics = append(r.Metrics, schema.Metric{Name: schema.DecodeTPS, Case: name, Value: 5, Pointer: name, Formula: name})
			r.Gates, r.Details = []schema.Gate{{Name: name, Observed: name}}, []schema.Detail{{Name: name, Value: name, Pointer: name}}
			r.Requests = []schema.Request{{Label: name, TTFTS: new(1.0), E2ES: new(2.0)}, {Label: awkward[12], TTFTS: new(1.0), E2ES: new(3.0)}}
			if j == 0 && i < 6 {
				r.Study, r.Arm, study.Runs = study.ID, name, append(study.Runs, r)
			}
			a.Runs = append(a.Runs, r)
			a.Findings = append(a.Findings, schema.Finding{Rule: schema.RuleIncomplete, Level: schema.Warning, File: r.Source.File, Run: r.ID, Message: name, Remedy: "`" + name + "`"})
		}
		a.Machines = append(a.Machines, schema.Machine{Name: name, Spec: []schema.Detail{{Name: "CPU", Value: name}}})
		a.Files = append(a.Files, &schema.File{Path: "results/" + name, Credit: schema.Credit{Publisher: name, Source: "javascript:alert(1)"}})
	}
	a.Studies = []*schema.Study{study}
	a.Notes = []schema.PageNote{{Page: "home", Markdown: strings.Join(awkward, "\n\n") + "\n\n![x](https://example.org/x.png)"}}
	return a
}

// depthArchive has prompt and generation tests on two backends at three depths,
// with noise, and one test that failed.
func depthArchive() *schema.Archive {
	a := &schema.Archive{}
	for b, backend := range []string{"Vulkan", "ROCm"} {
		for d, depth := range []int{0, 4096, 16384} {
			for _, test := range []struct {
				metric  string
				in, out int
				rate    float64
			}{{schema.PrefillTPS, 512, 0, 900}, {schema.DecodeTPS, 0, 128, 60}} {
				rate := test.rate * (1 - 0.1*float64(b)) / float64(d+1)
				r := newRun("bench.json", strconv.Itoa(len(a.Runs)+1), "rig", "model", rate)
				r.Backend.Value = backend
				r.Workload.InputTokens, r.Workload.OutputTokens, r.Workload.Depth = &test.in, &test.out, &depth
				noise := 0.02 * float64(d+1) * rate
				r.Metrics = []schema.Metric{{Name: test.metric, Stat: schema.StatMean, Clock: schema.ClockEngine, Value: rate, N: 3,
					Repeats: true, Samples: []float64{rate - noise, rate, rate + noise}}}
				a.Runs = append(a.Runs, r)
			}
		}
	}
	last := a.Runs[len(a.Runs)-1]
	last.Status, last.Metrics = schema.Failed, nil
	return a
}

// built is a site in memory, by path.
type built map[string]string

func build(t testing.TB, archive *schema.Archive) built {
	t.Helper()
	out := afero.NewMemMapFs()
	summary, err := site.Build(t.Context(), archive, out, site.Options{})
	if err != nil {
		t.Fatal(err)
	}
	files, counted := built{}, site.Summary{}
	err = afero.Walk(out, "", func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		data, err := afero.ReadFile(out, path)
		files[filepath.ToSlash(path)] = string(data)
		if counted.Bytes += info.Size(); strings.HasSuffix(path, ".html") {
			counted.Pages++
		}
		return err
	})
	if err != nil || counted != summary {
		t.Fatalf("the summary is %+v, and the files are %+v (%v)", summary, counted, err)
	}
	return files
}

func (b built) parse(t testing.TB, path string) *html.Node {
	t.Helper()
	source, ok := b[path]
	doc, err := html.Parse(strings.NewReader(source))
	if !ok || err != nil {
		t.Fatalf("%s is missing or broken: %v", path, err)
	}
	return doc
}

// view returns the further view that a page's panel loads.
func (b built) view(t testing.TB, page string, panel *html.Node) *html.Node {
	t.Helper()
	src := path.Join(path.Dir(page), attr(panel, "data-src"))
	_, literal, _ := strings.Cut(b[src], "=")
	var packed []byte
	if err := json.Unmarshal([]byte(literal), &packed); err != nil {
		t.Fatalf("%s of %s: %v", src, page, err)
	}
	zr, err := zlib.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatalf("%s of %s: %v", src, page, err)
	}
	markup, err := io.ReadAll(zr)
	if err != nil {
		t.Fatalf("%s of %s: %v", src, page, err)
	}
	return built{src: string(markup)}.parse(t, src)
}

// text returns what a page and its further views say, with " | " before each cell and a line for each row.
// A leader's row of the standings starts with "leader", so that a test can assert an answer without its wording.
func (b built) text(t testing.TB, page string) string {
	t.Helper()
	return b.textOf(t, page, b.parse(t, page))
}

func (b built) textOf(t testing.TB, page string, root *html.Node) string {
	t.Helper()
	var text strings.Builder
	for n := range root.Descendants() {
		switch {
		case n.Type == html.TextNode && n.Parent.Data != "script":
			text.WriteString(n.Data)
		case attr(n, "data-src") != "":
			text.WriteString(b.textOf(t, page, b.view(t, page, n)))
		case attr(n, "class") == "leader":
			text.WriteString("\nleader")
		case n.Type == html.ElementNode:
			text.WriteString(map[string]string{"td": " | ", "th": " | ", "dd": ": ", "tr": "\n", "p": "\n", "dt": "\n", "h2": "\n", "small": " "}[n.Data])
		}
	}
	return text.String()
}

func attr(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
