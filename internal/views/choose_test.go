package views_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/internal/views"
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
		r.Metrics = []schema.Metric{{Name: schema.DecodeTPS, Value: float64(10 + i)}}
		if r.Workload.Concurrency != nil {
			r.Metrics[0].Name = schema.TotalOutputTPS
		}
	}
	return runs
}

// shapes describes each chosen view's first table, as "model 3 × backend 2".
func shapes(runs []*schema.Run) []string {
	results := compare.Results(runs)
	side := func(dims []compare.Dimension, heads []compare.Head) string {
		return fmt.Sprint(strings.Join(lo.Map(dims, func(d compare.Dimension, _ int) string { return d.Short }), ","), " ", len(heads))
	}
	return lo.Map(views.Home(nil, results), func(v views.View, _ int) string {
		t := v.Tables()[0]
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
		"single and loaded": {slices.Concat(crossed("hardware=desk", "model=a,b,c,d"), crossed("hardware=desk", "model=a,b,c", "concurrency=8")), []string{"model 4"}},
		"server test": {
			crossed("hardware=p,q", "model=a", "engine=e,f", "concurrency=8", "input_tokens=100,200,300"),
			[]string{"model,engine,input_tokens 6 × hardware 2"},
		},
		"two sets of backends": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "backend=u,v,w"), crossed("hardware=desk", "model=c,d", "backend=x,y")),
			[]string{"model 4 × backend 5"},
		},
		"machines with one backend in common": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "backend=u,v,w"), crossed("hardware=box", "model=a,b", "backend=w"), crossed("hardware=box", "model=c", "backend=z")),
			[]string{"model 3 × backend 3", "model,backend 3"},
		},
		"a setting of which one value has a quant": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "settings.mode=x,y"), crossed("hardware=desk", "model=a,b,c", "settings.mode=z", "quant=q4")),
			[]string{"model 3 × mode 3"},
		},
		"a setting left unset links two sets of rivals": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c", "settings.mode=x,y"), crossed("hardware=desk", "model=c,d"),
				crossed("hardware=desk", "model=d", "settings.mode=y,z")),
			[]string{"model 4 × mode 4"},
		},
		"any setting": {crossed("hardware=desk", "model=a", "settings.deployment=x,y,z", "concurrency=1,8,64"), []string{"model,concurrency 3 × deployment 3"}},
		"a second campaign with one backend of the first": {
			slices.Concat(crossed("hardware=desk", "model=a,b,c,d", "backend=u,v,w"), crossed("hardware=desk", "model=a,b,c", "backend=w,x,y", "settings.batch=8")),
			[]string{"model 4 × backend 3", "model 3 × backend 3"},
		},
		"unrelated sources": {
			slices.Concat(crossed("hardware=1,2,3,4,5,6", "model=a,b"), crossed("hardware=p,q,r,s,t", "model=c,d")),
			[]string{"hardware 6 × model 2", "model 2 × hardware 5"},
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
		got = append(got, table.Layers[0].Workload.String()+" + "+table.Layers[1].Workload.String()+": "+strconv.Itoa(len(table.Results)))
	}
	want := []string{"pp512 + tg128: 4", "pp512 · depth 4096 + tg128 · depth 4096: 4", "pp2048 + tg128: 4", "pp2048 · depth 4096 + tg128 · depth 4096: 4"}
	if !slices.Equal(got, want) {
		t.Errorf("the tables are %q", got)
	}
}

func TestAGenerationTestHasThePromptTestOfItsLength(t *testing.T) {
	prompts := crossed("model=a,b", "output_tokens=0", "input_tokens=512,4096")
	for _, r := range prompts {
		r.Metrics[0].Name = schema.PrefillTPS
	}
	results := compare.Results(append(prompts, crossed("model=a,b", "input_tokens=0", "output_tokens=512,4096")...))
	for _, list := range [][]views.View{views.Home(nil, results), views.ForMachine(results), views.ForModel(results[:4])} {
		for _, table := range list[0].Tables() {
			if tg, pp := table.Layers[0].Workload, table.Layers[1].Workload; tg.Output != pp.Input {
				t.Errorf("%s stands beside %s", tg, pp)
			}
		}
	}
}

func TestACrashBelongsOnlyToAWorkloadThatWasTried(t *testing.T) {
	crash := crossed("model=b", "backend=y")[0]
	crash.Status, crash.Metrics, crash.Workload = schema.Failed, nil, schema.Workload{Task: schema.TextGeneration}
	runs := slices.Concat(crossed("model=a,b", "backend=x"), crossed("model=a", "backend=y"), crossed("model=b", "backend=z", "depth=8192"))
	q := compare.Query{Rows: compare.By("model"), Columns: compare.By("backend")}
	var got []string
	for _, table := range compare.TabulateEach(compare.Results(append(runs, crash)), q) {
		got = append(got, fmt.Sprint(table.Lead().Workload.Depth, " ", len(table.Columns), " ", table.Lead().Cell(len(table.Rows)-1, len(table.Columns)-1).State))
	}
	if want := []string{"0 2 failed", "8192 1 measured"}; !slices.Equal(got, want) {
		t.Errorf("the tables are %q, want %q", got, want)
	}
}

// ragged makes an archive with holes, crashes, partial runs and unlike tests.
func ragged(random *rand.Rand) []*schema.Run {
	runs := crossed("hardware=p,q,r", "model=a,b,c", "quant=q4,q8", "backend=x,y", "settings.threads=4,8", "depth=0,4096")
	keep := 0.1 + 0.9*random.Float64()
	runs = slices.DeleteFunc(runs, func(*schema.Run) bool { return random.Float64() > keep })
	for _, r := range runs {
		r.Metrics[0].Value = float64(10 + random.IntN(30))
		switch random.IntN(16) {
		case 0:
			r.Status, r.Metrics, r.Workload = schema.Failed, nil, schema.Workload{Task: schema.TextGeneration}
		case 1:
			r.Status, r.Metrics = schema.Failed, nil
		case 2:
			r.Status = schema.Partial
		case 3:
			r.Metrics[0].Clock = schema.ClockServer
		case 4:
			r.Workload.OutputTokens, r.Metrics[0].Name = new(0), schema.PrefillTPS
		case 5:
			r.Workload.InputTokens = new(0)
		case 6:
			r.Workload.Concurrency, r.Metrics[0].Name = new(8), schema.TotalOutputTPS
		case 7:
			r.Model = schema.Fact{}
		}
	}
	return runs
}

// inCells returns the results that the cells of some views cover.
func inCells(list []views.View) map[*compare.Result]bool {
	covered := map[*compare.Result]bool{}
	for _, v := range list {
		for _, table := range v.Tables() {
			for _, l := range table.Layers {
				for i := range len(table.Rows) * len(table.Columns) {
					for _, r := range l.Cell(i/len(table.Columns), i%len(table.Columns)).Covers {
						covered[r] = true
					}
				}
			}
		}
	}
	return covered
}

func TestEveryResultIsInATableOfItsMachineAndOfItsModel(t *testing.T) {
	for seed := range uint64(40) {
		results := compare.Results(ragged(rand.New(rand.NewPCG(seed, 1))))
		for by, page := range map[string]func([]*compare.Result) []views.View{"hardware": views.ForMachine, "model": views.ForModel} {
			for _, own := range compare.GroupBy(results, compare.By(by)...) {
				covered := inCells(page(own))
				for _, r := range own {
					if !covered[r] {
						t.Fatalf("seed %d: no table of its %s has %s", seed, by, r.Run.ID)
					}
				}
			}
		}
	}
}

func TestTheOrderOfFilesChangesNoAnswer(t *testing.T) {
	answers := func(runs []*schema.Run) (text string) {
		list := views.Home(nil, compare.Results(runs))
		if titles := lo.Uniq(lo.Map(list, func(v views.View, _ int) string { return v.Title })); len(titles) < len(list) || len(list) > 5 {
			t.Errorf("the %d questions have the titles %q", len(list), titles)
		}
		for _, v := range list {
			for _, a := range show.Answers(v.Tables()) {
				text += fmt.Sprintln(v.Title, a.Rows, a.Columns, a.Lead().Verdict, a.Lead().Lines, a.Lead().Footnotes)
			}
		}
		return text
	}
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		runs := ragged(random)
		before := answers(runs)
		random.Shuffle(len(runs), func(i, j int) { runs[i], runs[j] = runs[j], runs[i] })
		if after := answers(runs); after != before {
			t.Fatalf("seed %d: the answers change from\n%s\nto\n%s", seed, before, after)
		}
	}
}

func TestALaterQuestionNamesAnUnsetRival(t *testing.T) {
	runs := slices.Concat(crossed("hardware=desk", "model=a,b,c", "settings.threads=1,2,3"), crossed("hardware=desk", "model=d,e"),
		crossed("hardware=desk", "model=d,e", "settings.threads=8"))
	titles := lo.Map(views.Home(nil, compare.Results(runs)), func(v views.View, _ int) string { return v.Title })
	if want := "Which threads setting is fastest among threads unset and 1 other?"; !slices.Contains(titles, want) {
		t.Errorf("the questions are %q, want %q among them", titles, want)
	}
}
