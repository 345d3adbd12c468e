package matrix

import (
	"fmt"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// maxDetails bounds the figures that are kept from parts that we do not know.
const maxDetails = 100

var resourceFields = []format.Field{
	{Name: schema.GPUMemory + ".max", At: "peak_driver_gib", Optional: true},
	{Name: schema.HostMemory + ".max", At: "peak_whole_host_unavailable_gib", Optional: true},
	{Name: schema.Temperature + ".max", At: "max_sampled_junction_c", Optional: true},
	{Name: "Peak swap (GiB)", At: "peak_whole_host_swap_used_gib"},
}

// readArmFacts reads what the file says about an arm as a whole.
func readArmFacts(out *format.Output, a *arm, root *tree.Node) {
	d := &format.Draft{From: out, Run: new(schema.Run)} // It is no run, and only collects the arm's figures.
	readQuality(d, root.Get("quality"), a.node.Key()+"_passed")
	d.Describe(root.Get("resources", a.node.Key()), resourceFields...)
	d.Describe(root, format.Field{Name: schema.KVMemory, At: "limits/kv_cache_bytes", Unit: format.Bytes, Optional: true})
	for _, launch := range root.Get("final_public_launcher_checks").Items() {
		if launch.Get("mode").Text() != a.node.Key() {
			continue
		}
		d.Add(format.Clocked(schema.LoadTime, schema.ClockClient), launch.Get("startup_s_with_existing_compilation_cache"), format.AsIs)
		for _, c := range launch.Get("checks").Items() {
			a.Gates = append(a.Gates, schema.Gate{Name: c.Key(), Met: c.Is(true), Pointer: c.Pointer()})
		}
	}
	a.Metrics, a.Details = append(a.Metrics, d.Metrics...), append(a.Details, d.Details...)
}

// readQuality names the suite after the file, as its checks have no name and
// must match no other file's.
func readQuality(d *format.Draft, quality *tree.Node, key string) {
	passed, total := quality.Get(key), quality.Get("total").Num()
	if !passed.Known() {
		return
	}
	cases, counted := quality.Get("cases").Items(), 0
	for _, c := range cases {
		if c.Get(key).Is(true) {
			counted++
		} else if c.Get(key).Is(false) {
			d.Detail("Failed check", c.Get("id"))
		}
	}
	m := schema.Metric{Name: schema.Quality, Suite: "checks of " + d.From.ID}
	if passed.Num() > total || (float64(len(cases)) == total && counted != passed.Count()) {
		m.Taint = schema.RuleInconsistent
		d.From.Report(schema.RuleInconsistent, schema.Warning, passed,
			fmt.Sprintf("%s is %s, but %d of the %d cases listed passed", passed.Pointer(), passed.Text(), counted, len(cases)),
			"Ask the publisher which is right.").Fields = []string{schema.Quality}
	}
	d.Share(m, passed.Num(), total, key+" / total", passed)
}

// readStudyDetails keeps the numbers and switches of all other parts. Their
// text is left out, since it could be a path or a prompt.
func readStudyDetails(study *schema.Study, root *tree.Node, read []*tree.Node) {
	for _, key := range []string{"primary", "quality", "resources", "limits"} {
		read = append(read, root.Get(key))
	}
	var walk func(n *tree.Node, name string)
	walk = func(n *tree.Node, name string) {
		switch {
		case len(study.Details) >= maxDetails || slices.Contains(read, n):
		case n.Kind() == tree.Number || n.Kind() == tree.Bool:
			study.Details = format.AppendDetail(study.Details, strings.ReplaceAll(name[len(" · "):], "_", " "), n)
		case n.Kind() == tree.Object:
			for _, kid := range n.Items() {
				walk(kid, name+" · "+kid.Key())
			}
		}
	}
	walk(root, "")
}
