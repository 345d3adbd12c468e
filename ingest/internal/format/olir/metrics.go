package olir

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/limits"
	"github.com/benchbook/benchbook/internal/statistics"
	"github.com/benchbook/benchbook/schema"
)

// A figure is one that a record may list, by its scope and name, so that one person's is never taken for the machine's.
// Each request has a key of that name too, unless the scope is the machine.
type figure struct{ metric, scope, name string }

const person, machine = "per_person", "machine_total"

var catalogued = []figure{
	{schema.DecodeTPS, person, "decode_tps"}, {schema.TTFT, person, "ttft_s"}, {schema.E2E, person, "total_s"},
	{schema.InputTokens, "", "prompt_tokens"}, {schema.OutputTokens, "", "output_tokens"},
	{schema.CachedTokens, "", "cached_prompt_tokens"},
	{schema.TotalOutputTPS, machine, "aggregate_e2e_tps"}, {schema.TotalDecodeTPS, machine, "aggregate_decode_tps"},
	{schema.WallTime, machine, "wall_seconds"}, {schema.Concurrency, machine, "aggregate_concurrency"},
	{schema.DraftAcceptance, machine, "mtp_acceptance_rate"}, {schema.HostMemory, machine, "peak_host_unavailable_gib"},
}

var (
	// statInName matches the statistic in a name such as ttft_median_s.
	statInName = regexp.MustCompile(`_(median|mean|min|max|p\d+)_`)
	// ofRequest matches the source of a figure that repeats one request's.
	ofRequest = regexp.MustCompile(`\[(\d+)\]\.(\w+)$`)
)

// figures is a record's metrics array, sorted by what each entry is.
type figures struct {
	stats map[string][]format.Stat
	units map[string]format.Unit
	// totals holds the value of each machine-wide figure, by the record's name.
	totals map[string]*tree.Node
}

func readMeasurements(d *format.Draft, record *tree.Node) {
	requests := record.Get("requests")
	f := sortFigures(d, record)
	completed := readRequests(d, requests, f)

	for _, c := range catalogued {
		m := format.Clocked(c.metric, schema.ClockClient)
		for _, s := range f.stats[m.Name] {
			m.N = max(m.N, s.Node.Parent().Get("n").Count())
		}
		for _, r := range completed {
			if v, ok := r.Get(c.name).Float(); ok && c.scope != machine && (v > 0 || !schema.Define(m.Name).Timed) {
				m.Samples = append(m.Samples, v)
				m.N, m.Repeats = len(m.Samples), true
			}
		}
		if c.scope != machine {
			d.Covers(m.Name, m.N, len(completed))
		}
		if !d.Distribution(m, f.stats[m.Name], f.units[m.Name]) {
			m.Stat = schema.StatMedian
			d.Derive(m, statistics.Of(m.Samples, m.Stat), "median of "+c.name+" over the completed requests", requests)
		}
	}
	for _, suite := range record.Get("quality").Items() {
		m := schema.Metric{Name: schema.Quality, Suite: suite.Get("suite").Text()}
		if v := suite.Get("version").Text(); v != "" && v != "1" {
			m.Suite += " v" + v
		}
		d.Share(m, suite.Get("passed").Num(), suite.Get("total").Num(), "passed / total", suite)
	}
	recompute(d, record, completed, f)
}

func sortFigures(d *format.Draft, record *tree.Node) figures {
	f := figures{map[string][]format.Stat{}, map[string]format.Unit{}, map[string]*tree.Node{}}
	requests := record.Get("requests").Items()
	for _, entry := range record.Get("metrics").Items() {
		name, scope, value := entry.Get("name").Text(), entry.Get("scope").Text(), entry.Get("value")
		bare := statInName.ReplaceAllString(name, "_")
		metric := lo.FindOrElse(catalogued, figure{}, func(c figure) bool { return c.scope == scope && c.name == bare }).metric
		if of := ofRequest.FindStringSubmatch(entry.Get("source_field").Text()); of != nil {
			if i, err := strconv.Atoi(of[1]); err == nil && i < len(requests) {
				d.Recompute(value, requests[i].Get(of[2]).Num(), requests[i].Pointer(), metric)
				continue
			}
			metric = "" // Do not record one request's figure as the whole run's.
		}
		if scope == machine {
			f.totals[name] = value
		}
		if !f.add(metric, entry) {
			d.Detail(describe(entry), value)
		}
	}
	return f
}

// add takes an entry as a statistic of a metric, if it has a unit and a
// statistic that we know, and is the first of its kind.
func (f figures) add(metric string, entry *tree.Node) bool {
	stat := entry.Get("statistic").Text()
	if stat != schema.StatSingle {
		stat = format.StatName(stat)
	}
	spelling, ours := entry.Get("unit").Text(), schema.Define(metric).Unit
	unit, ok := format.ParseUnit(spelling, ours)
	ok = ok || spelling == "" || (spelling == "count" && ours == "requests")
	if earlier := f.stats[metric]; metric == "" || stat == "" || !ok || (earlier != nil && unit != f.units[metric]) {
		return false
	}
	if len(f.stats[metric]) > limits.Statistics || slices.ContainsFunc(f.stats[metric], func(s format.Stat) bool { return s.Name == stat }) {
		return false
	}
	f.stats[metric], f.units[metric] = append(f.stats[metric], format.Stat{Name: stat, Node: entry.Get("value")}), unit
	return true
}

// describe names a figure that is not in the metric catalogue.
func describe(entry *tree.Node) string {
	name := entry.Get("name").Text()
	if stat := entry.Get("statistic").Text(); stat != schema.StatSingle {
		name += ", " + stat
	}
	if unit := entry.Get("unit").Text(); unit != "" && unit != "count" {
		name += " (" + unit + ")"
	}
	return name
}

// readRequests returns the requests that completed.
func readRequests(d *format.Draft, requests *tree.Node, f figures) []*tree.Node {
	var completed []*tree.Node
	for _, n := range requests.Items() {
		r := schema.Request{
			InputTokens: n.Get("prompt_tokens").IntPtr(), OutputTokens: n.Get("output_tokens").IntPtr(),
			CachedTokens: n.Get("cached_prompt_tokens").IntPtr(),
			ChecksPassed: n.Get("needle_correct").Count(), ChecksTotal: n.Get("needle_total").Count(),
			Failed: n.Get("completed").Is(false), Pointer: n.Pointer(),
		}
		if user := n.Get("user_number"); user.Known() {
			r.Label = "user " + user.Text()
		}
		if !r.Failed {
			positive := func(key string) *float64 { return format.Positive(n.Get(key).Num()) }
			r.TTFTS, r.E2ES, r.DecodeTPS = positive("ttft_s"), positive("total_s"), positive("decode_tps")
			completed = append(completed, n)
		}
		d.Requests = append(d.Requests, r)
	}
	ok, total := f.totals["requests_ok"], f.totals["requests_total"]
	if sent := max(len(d.Requests), total.Count()); len(d.Requests) > 0 {
		d.Tally(float64(len(completed)), float64(sent), "completed requests / requests", requests)
	} else {
		d.Tally(ok.Num(), total.Num(), "requests_ok / requests_total", ok)
	}
	return completed
}
