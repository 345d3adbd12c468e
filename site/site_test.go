package site_test

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"encoding/xml"
	"errors"
	"maps"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/spf13/afero"
	"golang.org/x/net/html"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/schema"
	"github.com/benchbook/benchbook/site"
)

// sound checks what holds for every page: its links lead somewhere, each chip
// has its content, and it has no element or attribute that a name could have smuggled in.
func sound(t *testing.T, files built) {
	t.Helper()
	for name := range files {
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		for n := range files.parse(t, name).Descendants() {
			if n.Type == html.ElementNode && name != "404.html" {
				soundElement(t, files, name, n)
			}
		}
	}
}

func soundElement(t *testing.T, files built, page string, n *html.Node) {
	t.Helper()
	if n.Data == "img" && n.Parent.Parent.Data != "header" || n.Data == "script" && attr(n, "src") == "" && !json.Valid([]byte(n.FirstChild.Data)) {
		t.Errorf("%s has a stray <%s>", page, n.Data)
	}
	if attr(n, "data-tab") != "" {
		soundView(t, files, page, n)
	}
	for _, a := range n.Attr {
		if a.Key == "style" || strings.HasPrefix(a.Key, "on") {
			t.Errorf("%s has the attribute %s", page, a.Key)
		}
		if a.Key != "href" && a.Key != "src" {
			continue
		}
		link, err := url.Parse(a.Val)
		if err != nil {
			t.Fatal(err)
		}
		if link.Scheme == "https" && (n.Data == "a" || attr(n, "rel") == "canonical") || link.Path == "" && link.Fragment != "" {
			continue
		}
		if _, ok := files[path.Join(path.Dir(page), link.Path)]; !ok {
			t.Errorf("%s links to %q", page, a.Val)
		}
	}
}

func TestEverySiteIsSoundAndReproducible(t *testing.T) {
	for name, archive := range map[string]func() *schema.Archive{
		"starter": func() *schema.Archive { return starter(t) },
		"awkward": awkwardArchive,
		"depths":  depthArchive,
		"empty":   func() *schema.Archive { return &schema.Archive{} },
		"one run": func() *schema.Archive {
			return &schema.Archive{Runs: []*schema.Run{newRun("a.json", "1", "rig", "model", 20)}}
		},
		"nothing known": func() *schema.Archive {
			r := &schema.Run{ID: "a/1", Key: "1", Status: schema.Failed, Study: "a", Remeasures: "gone"}
			return &schema.Archive{Runs: []*schema.Run{r}, Studies: []*schema.Study{{ID: "a", Baseline: "x", Runs: []*schema.Run{r}, Claims: []schema.Claim{{Headline: true}}}, {ID: "b"}}}
		},
	} {
		t.Run(name, func(t *testing.T) {
			files := build(t, archive())
			sound(t, files)
			if !maps.Equal(files, build(t, archive())) {
				t.Error("two builds differ")
			}
		})
	}
}

func TestALongNoteMovesToPagesOfItsOwn(t *testing.T) {
	files := build(t, &schema.Archive{Notes: []schema.PageNote{
		{Page: "home", Markdown: "A *short* one."},
		{Page: "home", Markdown: strings.Repeat("<Long> ", 100_000) + "The end."},
		{Page: "home", Markdown: strings.Repeat(`"`, 30_000) + "\nIt grows when escaped."},
	}})
	sound(t, files)
	wantAll(t, files, "index.html", "A short one.", "It grows when escaped.")
	rest := ""
	for name := range files {
		if strings.HasPrefix(name, "index_") {
			rest += files.text(t, name)
		}
	}
	if !strings.Contains(rest, "The end.") {
		t.Error("a note is not whole on the further pages")
	}
}

func TestAwkwardNamesStayTextAndApart(t *testing.T) {
	files := build(t, awkwardArchive())
	folded := map[string]bool{}
	for name := range files {
		folded[strings.ToLower(name)] = true
	}
	if len(folded) != len(files) {
		t.Error("two paths differ only in case")
	}
	for _, name := range awkward[:14] {
		wantAll(t, files, layout.HardwareURL(name), "Machine"+name)
		wantAll(t, files, "index.html", name)
	}
	rows := strings.Split(files.text(t, "hardware/index.html"), "\n")
	long := slices.DeleteFunc(rows, func(row string) bool { return !strings.HasPrefix(row, " | long") })
	if len(long) != 2 || long[0][:100] == long[1][:100] {
		t.Errorf("the long names are %q", long)
	}
}

// crowded has one machine, model and study with more of everything than fits a page.
func crowded(runs int) *schema.Archive {
	a := &schema.Archive{}
	study := &schema.Study{ID: "s"}
	for i := range runs {
		n := strconv.Itoa(i)
		r := newRun(strings.Repeat("folder", 10)+strconv.Itoa(i%3), "run-"+n, "rig", "model", float64(10+i%97))
		r.Quant.Value, r.Date.Value = strings.Repeat("量", 80)+strconv.Itoa(i%150), "2026-01-0"+strconv.Itoa(1+i%9)
		r.Workload.Depth, r.Study, r.Arm = new(i%13), "s", strconv.Itoa(i%150)
		r.Set("batch", strconv.Itoa(i%7), schema.FromFile)
		a.Runs, study.Runs = append(a.Runs, r), append(study.Runs, r)
		a.Findings = append(a.Findings, schema.Finding{Rule: schema.RuleIncomplete, Level: schema.Warning, Run: r.ID, File: n, Message: strings.Repeat("<", 200) + n})
	}
	for i := range 20_000 {
		a.Runs[0].Requests = append(a.Runs[0].Requests, schema.Request{TTFTS: new(1.0), E2ES: new(float64(2 + i))})
	}
	a.Studies = []*schema.Study{study}
	return a
}

func TestLongTablesContinueOnFurtherPages(t *testing.T) {
	archive := crowded(800)
	files := build(t, archive)
	sound(t, files)
	var all strings.Builder
	for name, content := range files {
		if strings.HasPrefix(name, "hardware/rig") {
			all.WriteString(content)
		}
	}
	for _, r := range archive.Runs {
		if !strings.Contains(all.String(), ">"+r.Key+"</a>") {
			t.Fatalf("no page of its machine lists %s", r.Key)
		}
	}
}

// wide has runs spread over many machines and models, each with ten figures.
func wide(runs int) *schema.Archive {
	a := &schema.Archive{}
	for i := range runs {
		r := newRun("part-"+strconv.Itoa(i/100), "run-"+strconv.Itoa(i), "rig-"+strconv.Itoa(i%47), "model-"+strconv.Itoa(i%101), 10+float64(i*7919%10007)/100)
		for c := range 8 {
			r.Metrics = append(r.Metrics, schema.Metric{Name: schema.TTFT, Case: strconv.Itoa(c), Value: 1 + float64(i%50)})
		}
		a.Runs = append(a.Runs, r)
	}
	return a
}

// A page depends on its own subject alone, however large the archive grows.
func TestUnrelatedRunsChangeNoOtherPage(t *testing.T) {
	small, archive := build(t, starter(t)), starter(t)
	archive.Runs = append(archive.Runs, wide(5001).Runs...)
	files := build(t, archive)
	compared := 0
	for name, content := range small {
		if !strings.Contains(name, "/") || !strings.HasSuffix(name, ".html") || path.Base(name) == "index.html" {
			continue
		}
		if compared++; withoutColours(files[name]) != withoutColours(content) {
			t.Errorf("%s has changed", name)
		}
	}
	if compared < len(starter(t).Runs) {
		t.Errorf("only %d pages were compared", compared)
	}

	zr, err := gzip.NewReader(strings.NewReader(files["data/runs.json.gz"]))
	if err != nil {
		t.Fatal(err)
	}
	var export struct{ Runs []struct{ URL string } }
	if err := json.NewDecoder(zr).Decode(&export); err != nil || len(export.Runs) != len(archive.Runs) {
		t.Fatalf("the download has %d runs: %v", len(export.Runs), err)
	}
	for i, r := range export.Runs {
		if files[r.URL] == "" {
			t.Fatalf("%s is missing", r.URL)
		}
		if i%50 > 0 {
			files[r.URL] = "" // It stays a target for links, and is spared parsing.
		}
	}
	sound(t, files)
	wantAll(t, files, "index.html", "model-100", "rig-46")
	wantAll(t, files, "method.html", "runs.csv.gz")
}

var colour = regexp.MustCompile(`([" ])[ck]-?[0-7]"`)

// withoutColours hides the colours of machines, which are shared out over the archive.
func withoutColours(page string) string { return colour.ReplaceAllString(page, `$1"`) }

func TestPublishing(t *testing.T) {
	archive := depthArchive()
	if files := build(t, archive); files["sitemap.xml"]+files["feed.xml"] != "" || strings.Contains(files["index.html"], "https:") {
		t.Error("a site without an address has a sitemap, a feed or an outside link")
	}
	archive.Config = schema.Config{BaseURL: "https://example.org/repo", Repository: schema.Repository{URL: "https://example.org/me/bench.git", Path: "."}}
	r := archive.Runs[3]
	archive.Runs[0].Date.Value, r.Date.Value, r.Source.File, r.Metrics[0].Line = "2026-01-01", "2026-02-01T10:00:00+02:00", "results/a b#.md", 9
	files := build(t, archive)
	sound(t, files)

	page := layout.RunURL(r.ID, r.Key)
	for file, want := range map[string][]string{
		page:         {`"https://example.org/me/bench/blob/main/results/a%20b%23.md?plain=1#L3"`, `?plain=1#L9"`, `property="og:description" content="30.0 tok/s decode`},
		"404.html":   {`href="https://example.org/repo/index.html"`},
		"index.html": {`rel="canonical" href="https://example.org/repo/index.html"`, `property="og:title"`},
	} {
		for _, text := range want {
			if !strings.Contains(files[file], text) {
				t.Errorf("%s lacks %s", file, text)
			}
		}
	}
	var sitemap struct {
		URLs []string `xml:"http://www.sitemaps.org/schemas/sitemap/0.9 url>loc"`
	}
	if err := xml.Unmarshal([]byte(files["sitemap.xml"]), &sitemap); err != nil || !slices.Contains(sitemap.URLs, "https://example.org/repo/"+page) {
		t.Errorf("the sitemap has %v: %v", sitemap.URLs, err)
	}
	var feed struct {
		Updated string   `xml:"updated"`
		IDs     []string `xml:"entry>id"`
	}
	err := xml.Unmarshal([]byte(files["feed.xml"]), &feed)
	if err != nil || feed.Updated != "2026-02-01T08:00:00Z" || len(feed.IDs) != 2 || feed.IDs[0] != "https://example.org/repo/"+page {
		t.Errorf("the feed is %+v: %v", feed, err)
	}
	if _, ok := files[".nojekyll"]; !ok {
		t.Error(".nojekyll is missing")
	}
}

var errFull = errors.New("disk full")

// fillsUp refuses one of the files that it is asked to create.
type fillsUp struct {
	afero.Fs
	left atomic.Int64
}

func (f *fillsUp) OpenFile(name string, flag int, perm os.FileMode) (afero.File, error) {
	if f.left.Add(-1) == -1 {
		return nil, errFull
	}
	return f.Fs.OpenFile(name, flag, perm)
}

func TestEachFailedWriteFailsTheBuild(t *testing.T) {
	for n := range len(build(t, depthArchive())) {
		out := &fillsUp{Fs: afero.NewMemMapFs()}
		out.left.Store(int64(n))
		if _, err := site.Build(t.Context(), depthArchive(), out, site.Options{}); !errors.Is(err, errFull) {
			t.Fatalf("with write %d failing, the error is %v", n, err)
		}
	}
}

func TestProgressAndCancelling(t *testing.T) {
	var calls, total int
	_, err := site.Build(t.Context(), depthArchive(), afero.NewMemMapFs(), site.Options{Progress: func(done, all int) {
		if calls, total = calls+1, all; done != calls {
			t.Errorf("call %d reports %d", calls, done)
		}
	}})
	if err != nil || calls == 0 || calls != total {
		t.Errorf("%d of %d were reported: %v", calls, total, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := site.Build(ctx, depthArchive(), afero.NewMemMapFs(), site.Options{Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled build gives %v", err)
	}
}

func BenchmarkBuild(b *testing.B) {
	archive := wide(10_000)
	for b.Loop() {
		if _, err := site.Build(b.Context(), archive, afero.NewMemMapFs(), site.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
