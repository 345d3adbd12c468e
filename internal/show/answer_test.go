package show_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/internal/show"
	"github.com/benchbook/benchbook/schema"
)

// A sheet has a row for each model and a column for each engine, named A, B and so on. 0 is not run.
type sheet [][]float64

func letter(column int) string { return string(rune('A' + column)) }

func (s sheet) runs() (runs []*schema.Run) {
	for i, row := range s {
		for j, value := range row {
			if value > 0 {
				runs = append(runs, measured(letter(j), "m"+strconv.Itoa(i), value))
			}
		}
	}
	return runs
}

var byModelAndEngine = compare.Query{Rows: compare.By("model", "quant"), Columns: compare.By("engine")}

func cardOf(runs []*schema.Run) *show.Card {
	return show.AnswerOf(compare.Tabulate(compare.Results(runs), byModelAndEngine)).Lead()
}

// This test pins the wording of a table's result. Other tests assert standings.
func TestTheThreeFormsOfSentence(t *testing.T) {
	for want, s := range map[string]sheet{
		"A is fastest: best in 2 of 3, and typically 25% ahead of B.":     {{100, 80, 10}, {100, 70, 10}, {100, 110, 10}},
		"A is fastest: best in 2 of 2, and typically 4.00× as fast as B.": {{100, 25}, {80, 20}},
		"B is fastest: 120 tok/s, against 100 for A.":                     {{100, 120}},
		"A and B tie, typically 11% ahead of C.":                          {{100, 99, 90}, {100, 99, 90}},
		"A and B tie, and A is typically 25% ahead of C.":                 {{100, 99, 95}, {100, 0, 80}, {100, 0, 80}},
		"A and B tie at about 100 tok/s, against 90.0 for C.":             {{100, 99, 90}},
		"All 5 engines tie.": {{100, 100, 100, 100, 100}, {9, 9, 9, 9, 9}},
		"No two engines ran the same test; the figures are 20.0 to 100 tok/s.": {{100, 0}, {0, 20}},
		"No engine leads, as each loses to another: B is best in 1 of 2.":      {{100, 50, 0}, {0, 100, 50}, {50, 0, 100}},
		"A is fastest: 100 tok/s, against 60.0 for B. In decode, D is unbeaten too, but never met A. A was compared only on m0.": {
			{100, 60, 50, 0}, {0, 0, 50, 90}, {0, 0, 50, 90},
		},
		"A has no rival here: 100 tok/s.":                                         {{100}},
		"B is fastest: 150 tok/s, against 50.0 for C. B was compared only on m1.": {{100, 0, 50}, {0, 150, 50}},
	} {
		if got := spoken(cardOf(s.runs())); got != want {
			t.Errorf("%v gives %q, want %q", s, got, want)
		}
	}
}

func TestANoisyGapHasNoLeader(t *testing.T) {
	var runs []*schema.Run
	for i, value := range []float64{60, 100, 140, 64, 70, 120} {
		runs = append(runs, measured(letter(i/3), "m", value))
		runs[i].ID += strconv.Itoa(i)
	}
	says(t, spoken(cardOf(runs)), "A against B is too noisy to tell: 100 tok/s against 70.0.")
}

func TestTheExceptionAndWhatAlsoDiffers(t *testing.T) {
	s := sheet{{100, 80}, {100, 80}, {100, 80}, {100, 80}, {50, 80}, {50, 80}, {50, 80}}
	for models, want := range map[int]string{3: " Except at BF16, where B leads.", 2: ""} {
		runs := s[:4+models].runs()
		for i, r := range runs {
			r.Quant.Value = []string{"Q4", "BF16"}[i/8]
			r.Set("ubatch", strconv.Itoa(512<<(i%2)), schema.FromFile)
		}
		says(t, spoken(cardOf(runs)), "ahead of B."+want+" Each engine ran with its own ubatch.")
	}
}

func TestAMenuSaysWhereAnotherLeads(t *testing.T) {
	var runs []*schema.Run
	for input, s := range map[int]sheet{512: {{100, 80}}, 2048: {{50, 80}}, 4096: {{25, 40}}} {
		for _, r := range s.runs() {
			r.Workload.InputTokens, r.ID = &input, r.ID+strconv.Itoa(input)
			runs = append(runs, r)
		}
	}
	got := spoken(show.Answers(compare.TabulateEach(compare.Results(runs), byModelAndEngine))[0].Lead())
	says(t, got, "With 512 tokens in, A is fastest: 100 tok/s, against 80.0 for B. With 512 tokens in, A leads; from 2,048, B leads.")
}

// underWorkloads returns the results of a sheet for each input length and depth.
func underWorkloads(sheets map[[2]int]sheet) []*compare.Result {
	var runs []*schema.Run
	for at, s := range sheets {
		for _, r := range s.runs() {
			r.Workload.InputTokens, r.Workload.Depth, r.ID = &at[0], &at[1], r.ID+fmt.Sprint(at)
			runs = append(runs, r)
		}
	}
	return compare.Results(runs)
}

func TestAMenuNamesOnlyWhereRivalsMet(t *testing.T) {
	all := func(sheets map[[2]int]sheet) string {
		var cards []string
		for _, a := range show.Answers(compare.TabulateEach(underWorkloads(sheets), byModelAndEngine)) {
			cards = append(cards, spoken(a.Lead())+"|")
		}
		return strings.Join(cards, " ")
	}
	// Only B ran at depth 64.
	byDepth := compare.Query{Rows: compare.By("depth"), Columns: compare.By("engine")}
	deep := compare.Tabulate(underWorkloads(map[[2]int]sheet{{512, 0}: {{100, 80}}, {512, 8}: {{50, 40}}, {512, 64}: {{0, 30}}}), byDepth)
	shallow := compare.Tabulate(underWorkloads(map[[2]int]sheet{{512, 0}: {{100, 80}}}), byDepth)
	says(t, spoken(show.Answers([]*compare.Table{deep, shallow})[0].Lead()), "At depth 0 to 8, A is fastest")
	// C never ran with 512 tokens, so the lead does not pass to it.
	says(t, all(map[[2]int]sheet{{512, 0}: {{100, 80}}, {2048, 0}: {{50, 40, 90}}}), "for B. With 2,048 tokens in, C leads.|")
	// The depth alone tells the last workload from the others, but its length is not that of the first.
	says(t, all(map[[2]int]sheet{{512, 0}: {{100, 80}}, {2048, 0}: {{50, 40}}, {2048, 8}: {{30, 40}}}),
		"80.0 for B. With 2,048 tokens in at depth 8, B leads.|")
	// "With 2,048 tokens in" would be read as at this card's depth.
	says(t, all(map[[2]int]sheet{{512, 8}: {{100, 80}}, {2048, 0}: {{30, 40}}}), "80.0 for B. With 2,048 tokens in at depth 0, B leads.|")
}

func TestAMenuNamesAnotherGenerationTest(t *testing.T) {
	results := underWorkloads(map[[2]int]sheet{{0, 0}: {{100, 80}}, {0, 8}: {{30, 40}}})
	for _, r := range results {
		if r.Workload.Depth > 0 {
			r.Run.Workload.OutputTokens = new(32)
		}
	}
	answers := show.Answers(compare.TabulateEach(compare.Results(compare.Representatives(results)), byModelAndEngine))
	says(t, spoken(answers[0].Lead()), "80.0 for B. In tg32 at depth 8, B leads.")
}

func TestACardThatFollowsAnotherFigurePointsToNoOtherWorkload(t *testing.T) {
	var runs []*schema.Run
	add := func(engine, model string, input int, decode, prefill float64) {
		r := measured(engine, model, decode)
		r.Workload.InputTokens, r.ID = &input, r.ID+strconv.Itoa(input)
		r.Metrics = append(r.Metrics, schema.Metric{Name: schema.PrefillTPS, Stat: schema.StatMean, Value: prefill})
		runs = append(runs, r)
	}
	// With 512 tokens in, m0 is behind in prefill only because its row shows engine A.
	add("A", "m0", 512, 100, 10)
	add("B", "m0", 512, 50, 500)
	add("A", "m1", 512, 60, 100)
	add("A", "m0", 2048, 100, 200)
	add("A", "m1", 2048, 60, 100)
	q := compare.Query{Rows: compare.By("model"), MostFigures: 2}
	got := spoken(show.Answers(compare.TabulateEach(compare.Results(runs), q))[0].Cards[1])
	says(t, got, "m1 is fastest: 100 tok/s, against 10.0 for m0. Each row shows its best setup for decode.")
}

func TestASentenceOfLongNamesKeepsToThirtyWords(t *testing.T) {
	for _, s := range []sheet{{{100, 50}}, {{100, 100, 50}, {9, 9, 5}}, {{100, 50}, {9, 5}}, {{100}}} {
		runs := s.runs()
		for _, r := range runs {
			r.Engine.Value += strings.Repeat(" word", 35)
		}
		if verdict := cardOf(runs).Verdict.String(); len(strings.Fields(verdict)) > 30 {
			t.Errorf("%q is too long", verdict)
		}
	}
}

// against is the median of the ratios of two columns, or NaN.
func (s sheet) against(a, b int) float64 {
	var logs []float64
	for _, row := range s {
		if row[a] > 0 && row[b] > 0 {
			logs = append(logs, math.Log(row[a]/row[b]))
		}
	}
	if len(logs) == 0 {
		return math.NaN()
	}
	slices.Sort(logs)
	return math.Exp((logs[len(logs)/2] + logs[(len(logs)-1)/2]) / 2)
}

// record counts the columns that one beats and loses to, and the rows in which it is best and has a rival.
func (s sheet) record(a int) (wins, losses, best, contests int) {
	for b := range s[0] {
		if s.against(b, a) < 0.98 {
			wins++
		} else if s.against(a, b) < 0.98 {
			losses++
		}
	}
	for _, row := range s {
		if row[a] > 0 && len(slices.DeleteFunc(slices.Clone(row), func(v float64) bool { return v == 0 })) > 1 {
			if contests++; row[a] >= 0.98*slices.Max(row) {
				best++
			}
		}
	}
	return wins, losses, best, contests
}

func randomSheet(random *rand.Rand) sheet {
	s := make(sheet, 2+random.IntN(7))
	columns, spread, holes := 2+random.IntN(3), []float64{0.03, 0.2, 0.6}[random.IntN(3)], random.Float64()/2
	for i := range s {
		for range columns {
			value := 50 * float64(i+1) * (1 + spread*random.Float64())
			if random.Float64() < holes {
				value = 0
			}
			s[i] = append(s[i], value)
		}
	}
	return s
}

var (
	leadForm = regexp.MustCompile(`^([A-Z]) is fastest: best in (\d+ of \d+)(?:, and (?:typically )?(\d+)% ahead of ([A-Z]))?\.$`)
	soleForm = regexp.MustCompile(`^([A-Z]) is fastest: ([\d.]+) tok/s, against ([\d.]+) for ([A-Z])\.$`)
	gapForm  = regexp.MustCompile(`^([A-Z]) is fastest: (?:typically )?(\d+)% ahead of ([A-Z])\.$`)
	tieForm  = regexp.MustCompile(`^([A-Z](?:(?:, | and )[A-Z])+) tie(?:, (?:and ([A-Z]) is )?(?:typically )?(\d+)% ahead of ([A-Z]))?\.$`)
)

// equallyAhead reports whether some columns all beat another by the first one's ratio, within 2%.
func (s sheet) equallyAhead(leaders []string, next string) bool {
	gap := func(name string) float64 { return s.against(int(name[0]-'A'), int(next[0]-'A')) }
	first := gap(leaders[0])
	return !slices.ContainsFunc(leaders, func(name string) bool {
		return !(1/gap(name) < 0.98 && min(gap(name), first) >= 0.98*max(gap(name), first))
	})
}

// check holds a sentence against its sheet, from its words alone. It returns the form.
func (s sheet) check(sentence string) (form string, err error) {
	column := func(name string) int { return int(name[0] - 'A') }
	most := -1
	for a := range s[0] {
		if wins, losses, _, contests := s.record(a); losses == 0 && contests > 0 {
			most = max(most, wins)
		}
	}
	var leaders []string
	var percent, next string
	if m := leadForm.FindStringSubmatch(sentence); m != nil {
		form, leaders, percent, next = "lead", m[1:2], m[3], m[4]
		if _, _, best, contests := s.record(column(m[1])); m[2] != fmt.Sprint(best, " of ", contests) {
			return form, fmt.Errorf("it is best in %d of %d", best, contests)
		}
	} else if m := gapForm.FindStringSubmatch(sentence); m != nil {
		form, leaders, percent, next = "lead", m[1:2], m[2], m[3]
	} else if m := soleForm.FindStringSubmatch(sentence); m != nil {
		form, leaders, next = "lead", m[1:2], m[4]
		if !slices.ContainsFunc(s, func(row []float64) bool {
			return show.Number(row[column(m[1])]) == m[2] && show.Number(row[column(next)]) == m[3]
		}) {
			return form, fmt.Errorf("no row has these figures")
		}
	} else if m := tieForm.FindStringSubmatch(sentence); m != nil {
		form, leaders, percent, next = "tie", regexp.MustCompile(`[A-Z]`).FindAllString(m[1], -1), m[3], m[4]
		if m[2] != "" && m[2] != leaders[0] {
			return form, fmt.Errorf("the gap is not that of %s", m[2])
		}
		if next != "" && (m[2] == "") != s.equallyAhead(leaders, next) {
			return form, fmt.Errorf("the leaders are equally far ahead: %v", m[2] != "")
		}
	} else if most >= 0 {
		return "none", fmt.Errorf("a rival is unbeaten")
	} else {
		return "none", nil
	}
	top := column(leaders[0])
	if wins, _, _, _ := s.record(top); wins != most {
		return form, fmt.Errorf("it beats %d, and another %d", wins, most)
	}
	for a := range s[0] {
		_, losses, _, _ := s.record(a)
		gap := s.against(top, a)
		if leads := losses == 0 && !math.IsNaN(gap); leads != slices.Contains(leaders, letter(a)) {
			return form, fmt.Errorf("%s leads: %v", letter(a), leads)
		}
		if 1/gap < 0.98 && (next == "" || gap < s.against(top, column(next))*(1-1e-9)) {
			return form, fmt.Errorf("%s is next", letter(a))
		}
	}
	if percent != "" && percent != fmt.Sprintf("%.0f", 100*(s.against(top, column(next))-1)) {
		return form, fmt.Errorf("the gap is %v", s.against(top, column(next)))
	}
	return form, nil
}

func TestEverySentenceHoldsAgainstItsTable(t *testing.T) {
	forms := map[string]int{}
	for seed := range uint64(3000) {
		s := randomSheet(rand.New(rand.NewPCG(seed, 1)))
		c := cardOf(s.runs())
		if c.Standings.Contests == 1 {
			continue // It gives two figures, which the pinned sentences cover.
		}
		form, err := s.check(c.Verdict.String())
		if forms[form]++; err != nil || form != string(c.Standings.Form) {
			t.Fatalf("seed %d: %q is a %s of %v: %v", seed, c.Verdict, c.Standings.Form, s, err)
		}
		for _, r := range c.Standings.Rivals {
			want := s.against(int(r.Result.Run.Engine.Value[0]-'A'), int(c.Standings.Reference.Result.Run.Engine.Value[0]-'A'))
			if len(r.Ratios) > 0 && !(math.Abs(r.Ratio-want) < 1e-9) || len(r.Ratios) == 0 && r != c.Standings.Reference && !math.IsNaN(want) {
				t.Fatalf("seed %d: %s has the ratio %v, want %v", seed, c.Name(r), r.Ratio, want)
			}
		}
	}
	if min(forms["lead"], forms["tie"], forms["none"]) < 50 {
		t.Errorf("too few of some form were tried: %v", forms)
	}
}

func TestOneBrokenCellCannotChangeTheLeader(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 2))
		s, leader := make(sheet, 3+random.IntN(5)), random.IntN(4)
		for i := range s {
			for range 4 {
				s[i] = append(s[i], 50+40*random.Float64())
			}
			s[i][leader] = 95 + 10*random.Float64()
		}
		s[random.IntN(len(s))][random.IntN(4)] *= []float64{0.001, 0.2, 5, 1000}[random.IntN(4)]
		if st := cardOf(s.runs()).Standings; st.Form != compare.FormLead || st.Top.Result.Run.Engine.Value != letter(leader) {
			t.Fatalf("seed %d: %s does not lead %v", seed, letter(leader), s)
		}
	}
}
