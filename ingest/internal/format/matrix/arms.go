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

// readArmFacts reads what the file says about an arm as a whole.
func readArmFacts(out *format.Output, a *arm, root *tree.Node) {
	add := func(m schema.Metric, n *tree.Node, unit format.Unit) {
		if m, ok := format.Read(m, n, unit); ok && m.Value > 0 {
			a.Metrics = append(a.Metrics, m)
		}
	}
	readQuality(out, a, root.Get("quality"))
	resources := root.Get("resources", a.node.Key())
	add(schema.Metric{Name: schema.GPUMemory, Stat: schema.StatMax}, resources.Get("peak_driver_gib"), format.AsIs)
	add(schema.Metric{Name: schema.HostMemory, Stat: schema.StatMax}, resources.Get("peak_whole_host_unavailable_gib"), format.AsIs)
	add(schema.Metric{Name: schema.Temperature, Stat: schema.StatMax}, resources.Get("max_sampled_junction_c"), format.AsIs)
	add(schema.Metric{Name: schema.KVMemory}, root.Get("limits", "kv_cache_bytes"), format.Bytes)
	a.Details = format.AppendDetail(a.Details, "Peak swap (GiB)", resources.Get("peak_whole_host_swap_used_gib"))

	for _, launch := range root.Get("final_public_launcher_checks").Items() {
		if launch.Get("mode").Text() != a.node.Key() {
			continue
		}
		add(schema.Metric{Name: schema.LoadTime, Clock: schema.ClockClient}, launch.Get("startup_s_with_existing_compilation_cache"), format.AsIs)
		for _, c := range launch.Get("checks").Items() {
			a.Gates = append(a.Gates, schema.Gate{Name: c.Key(), Met: c.Is(true), Pointer: c.Pointer()})
		}
	}
}

// readQuality names the suite after the file, as its checks have no name and
// must match no other file's.
func readQuality(out *format.Output, a *arm, quality *tree.Node) {
	key := a.node.Key() + "_passed"
	passed := quality.Get(key)
	m, ok := format.Percent(schema.Metric{Name: schema.Quality, Suite: "checks of " + out.ID},
		passed.Num(), quality.Get("total").Num(), key+" / total", passed)
	if !passed.Known() {
		return
	}
	cases, counted := quality.Get("cases").Items(), 0
	for _, c := range cases {
		if c.Get(key).Is(true) {
			counted++
		} else if c.Get(key).Is(false) {
			a.Details = format.AppendDetail(a.Details, "Failed check", c.Get("id"))
		}
	}
	if passed.Num() > quality.Get("total").Num() || (len(cases) == m.N && counted != m.Passed) {
		m.Taint = schema.RuleInconsistent
		out.Report(schema.RuleInconsistent, schema.Warning, passed,
			fmt.Sprintf("%s is %s, but %d of the %d cases listed passed", passed.Pointer(), passed.Text(), counted, len(cases)),
			"Ask the publisher which is right.").Fields = []string{schema.Quality}
	}
	if ok {
		a.Metrics = append(a.Metrics, m)
	}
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
