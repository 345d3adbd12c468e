package compare_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// crossed makes a run for each combination of the values in specs such as "model=a,b".
func crossed(specs ...string) []*schema.Run {
	runs := []*schema.Run{{Status: schema.Complete, Source: schema.Source{File: "results/a"},
		Workload: schema.Workload{Task: schema.TextGeneration, InputTokens: new(512), OutputTokens: new(128)}}}
	for _, spec := range specs {
		name, values, _ := strings.Cut(spec, "=")
		field, _ := schema.LookupField(name)
		runs = lo.FlatMap(runs, func(base *schema.Run, _ int) []*schema.Run {
			return lo.Map(strings.Split(values, ","), func(value string, _ int) *schema.Run {
				r := new(*base)
				r.Settings, r.Stated, r.ID = slices.Clone(r.Settings), nil, r.ID+"/"+value
				lo.Must0(field.Set(r, value, schema.Statement{From: schema.FromFile}))
				return r
			})
		})
	}
	for i, r := range runs {
		r.Metrics = []schema.Metric{{Name: lo.Ternary(r.Workload.Concurrency == nil, schema.DecodeTPS, schema.TotalOutputTPS), Value: float64(10 + i)}}
	}
	return runs
}

// shapes describes each chosen view's first table, as "model 3 × backend 2".
func shapes(runs []*schema.Run) []string {
	results := compare.Results(runs)
	side := func(dims []compare.Dimension, heads []compare.Head) string {
		return fmt.Sprint(strings.Join(lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Short }), ","), " ", len(heads))
	}
	return lo.Map(compare.Views(nil, results), func(v compare.View, _ int) string {
		t := v.Tables(results)[0]
		return strings.TrimSuffix(side(t.Query.Rows, t.Rows)+" × "+side(t.Query.Columns, t.Columns), " ×  1")
	})
}

func TestViewsFollowWhatVaries(t *testing.T) {
	crashed := crossed("hardware=desk", "model=huge", "backend=x")
	crashed[0].Status, crashed[0].Metrics, crashed[0].Workload = schema.Failed, nil, schema.Workload{Task: schema.TextGeneration}
	lost := crossed("hardware=desk", "model=a,b", "backend=z")
	for _, r := range lost {
		r.Status, r.Metrics = schema.Failed, nil
	}
	for name, c := range map[string]struct {
		runs []*schema.Run
		want []string
	}{
		"a backend crashed that runs elsewhere": {
			slices.Concat(crossed("hardware=desk", "model=a,b", "backend=x,y"), lost, crossed("hardware=box", "model=c", "backend=z")), []string{"model 2 × backend 3"},
		},
		"one run":           {crossed("hardware=desk", "model=a"), []string{"model 1"}},
		"one machine":       {crossed("hardware=desk", "model=a,b,c", "quant=q4,q8", "backend=x,y"), []string{"model,quant 6 × backend 2"}},
		"a model crashed":   {append(crossed("hardware=desk", "model=a,b", "backend=x,y"), crashed...), []string{"model 3 × backend 2"}},
		"many machines":     {crossed("hardware=1,2,3,4,5,6", "model=a,b", "quant=q4,q8"), []string{"hardware 6 × model,quant 4"}},
		"settings":          {crossed("hardware=desk", "model=a,b,c", "settings.threads=4,8"), []string{"model 3 × threads 2"}},
		"single and loaded": {slices.Concat(crossed("hardware=desk", "model=a,b,c,d"), crossed("hardware=desk", "model=a,b,c", "concurrency=8")), []string{"model 4", "model 3"}},
		"server test": {
			crossed("hardware=p,q", "model=a", "engine=e,f", "concurrency=8", "input_tokens=100,200,300"),
			[]string{"model,engine 2 × hardware 2", "workload 3 × engine 2", "workload 3 × engine 2"},
		},
		"two sets of backends": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "backend=u,v,w"), crossed("hardware=desk", "model=c,d", "backend=x,y")),
			[]string{"model 3 × backend 3", "model 2 × backend 2"},
		},
		"machines with one backend in common": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "backend=u,v,w"), crossed("hardware=box", "model=a,b", "backend=w"), crossed("hardware=box", "model=c", "backend=z")),
			[]string{"model 3 × backend 3", "model,backend 2 × hardware 2"},
		},
		"unrelated sources": {
			slices.Concat(crossed("hardware=1,2,3,4,5,6", "model=a,b"), crossed("hardware=p,q,r,s,t", "model=c,d")),
			[]string{"hardware 6 × model 2", "hardware 5 × model 2"},
		},
	} {
		for seed := range uint64(3) {
			rand.New(rand.NewPCG(seed, 0)).Shuffle(len(c.runs), func(i, j int) { c.runs[i], c.runs[j] = c.runs[j], c.runs[i] })
			if got := shapes(c.runs); !slices.Equal(got, c.want) {
				t.Errorf("%s: the views are %q, want %q", name, got, c.want)
			}
		}
	}
}

func TestEveryTestHasATable(t *testing.T) {
	prompts := crossed("model=a,b", "output_tokens=0", "input_tokens=512,2048", "depth=0,4096")
	for _, r := range prompts {
		r.Metrics[0].Name = schema.PrefillTPS
	}
	results := compare.Results(append(prompts, crossed("model=a,b", "input_tokens=0", "depth=0,4096")...))
	var got []string
	for _, table := range compare.TabulateEach(results, compare.Query{Rows: compare.By(schema.FieldModel), Measures: []compare.Measure{{Metric: schema.PrefillTPS}, {Metric: schema.DecodeTPS}}}) {
		got = append(got, table.Layers[0].Workload.String()+" + "+table.Layers[1].Workload.String()+": "+strconv.Itoa(len(table.Results())))
	}
	want := []string{"pp512 + tg128: 4", "pp512 · depth 4096 + tg128 · depth 4096: 4", "pp2048 + tg128: 4", "pp2048 · depth 4096 + tg128 · depth 4096: 4"}
	if !slices.Equal(got, want) {
		t.Errorf("the tables are %q", got)
	}
}

func TestWinsCountOnlyMatchedRows(t *testing.T) {
	runs := crossed("model=a,b,c", "backend=x,y")
	runs[1].Set("threads", "8", schema.FromFile)
	runs[2].Metrics[0].Value = runs[3].Metrics[0].Value
	table := compare.Tabulate(compare.Results(runs), compare.Query{Rows: compare.By(schema.FieldModel), Columns: compare.By(schema.FieldBackend)})
	if wins, rows := table.Lead().Wins(); rows != 2 || !slices.Equal(wins, []int{1, 2}) {
		t.Errorf("the wins are %v in %d rows", wins, rows)
	}
}
