// Package benchbookrun reads the records that benchbook's own runner writes. They
// hold raw timings, and every figure is derived from those.
package benchbookrun

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/record"
	"github.com/benchbook/benchbook/schema"
)

// Reader reads the format "benchbook-run".
var Reader = &format.Document{Format: record.Name, Likeness: likeness, Draft: read}

func likeness(root *tree.Node) float64 {
	if strings.HasPrefix(root.Get("format").Text(), record.Name+"/") {
		return format.Sure
	}
	return 0.9 * format.Likeness(root.At("/runs/0"), "setup", "workload", "rounds", "started")
}

func read(out *format.Output, root *tree.Node) {
	if v := root.Get("format"); v.Text() != record.Version {
		out.ReportVersion(v, record.Version, "Update benchbook to the version that wrote the record.")
		return
	}
	rows := root.Get("runs")
	if !out.ValidEnvelope(root, "", rows) {
		return
	}
	command := plain.ShellJoin(lo.Map(root.Get("command").Items(), func(word *tree.Node, _ int) string { return word.Text() }))
	study := root.Get("study")
	if study.Known() {
		out.Study = &schema.Study{Title: study.Get("title").Text(), Baseline: study.Get("baseline").Text()}
	}
	for _, row := range rows.Items() {
		if !out.Valid(row, "/$defs/run") {
			continue
		}
		run, err := decode(row)
		if err != nil {
			out.Report(schema.RuleSchema, schema.Error, row, err.Error(), format.RemedyBrokenRow)
			continue
		}
		d := out.Named(run.ID, row)
		d.InRounds, d.HardwareStated = true, run.Setup.Machine == nil
		d.Study, d.Arm = study.Get("id").Text(), run.Arm
		readSetup(d, run)
		readWorkload(d, run)
		readOutcome(d, run)
		readDoubts(d, run, row.Get("rounds"))
		readRequests(d, run, row.Get("rounds"))
		for _, m := range run.Metrics() {
			m.Pointer, m.Line = row.Get("rounds").Pointer(), row.Get("rounds").Line()
			d.Metrics = append(d.Metrics, format.Unspread(m)...)
		}
		readDetails(d, run, command, root, row)
	}
}

func readSetup(d *format.Draft, run *record.Run) {
	s, w := &run.Setup, &run.Workload
	if len(run.Rounds) == 0 { // The server never answered, so only its command tells.
		engine, model := flags.Served(s.ServerCommand)
		s.Engine, s.Model = cmp.Or(s.Engine, engine), cmp.Or(s.Model, model)
	}
	if d.Ran(s.ServerCommand); d.ServerCommand.Words == nil {
		d.Ran(format.ParseCommand(lo.LastOrEmpty(s.ServerCommand))) // The script of sh -c.
	}
	recorded := s.Facts()
	for _, field := range schema.SetupFields() {
		field.Fact(d.Run).Spelling = lo.FromPtr(recorded[field.Name])
	}
	d.Date, d.Remeasures = format.Date(run.Started), run.Remeasures
	if run.Supersedes != "" {
		d.Supersedes = []string{run.Supersedes}
	}
	for name, value := range s.Settings {
		d.Set(name, value, schema.FromFile)
	}
	if run.Speculated() && d.Setting(schema.SettingSpeculation) == "" {
		d.Set(schema.SettingSpeculation, "on", schema.FromFile) // The server counted drafts, and did not name its method.
	}
	d.Set(record.SettingAPI, w.API, schema.FromFile)
	d.Set(record.SettingExtraBody, w.ExtraBody, schema.FromFile)
	if w.Temperature != nil {
		d.Set(record.SettingTemperature, strconv.FormatFloat(*w.Temperature, 'g', -1, 64), schema.FromFile)
	}
}

// readWorkload takes the nominal lengths only if the server delivered them.
func readWorkload(d *format.Draft, run *record.Run) {
	w, to := &run.Workload, &d.Workload
	to.Suite, to.Depth = w.Suite(), &w.Depth
	if w.WarmCache {
		to.Cache = schema.CacheWarm
	}
	if w.Rate > 0 {
		to.Rate = &w.Rate
	} else if w.Concurrency > 0 {
		to.Concurrency = &w.Concurrency
	}
	if to.Suite != "" {
		d.Set(record.SettingMaxTokens, strconv.Itoa(w.OutputTokens), schema.FromFile)
		return
	}
	input, output := run.Delivered()
	length := func(l record.Length) *int {
		switch {
		case l.Unknown || l.Asked == 0:
			return nil
		case l.Near:
			return &l.Asked
		}
		to.Measured = true
		return format.RoundLength(l.Median)
	}
	to.InputTokens, to.OutputTokens = length(input), length(output)
}

func readOutcome(d *format.Draft, run *record.Run) {
	d.Status, d.Notes, d.Failures = run.Status(), run.Caveats(), run.Failures()
	// A missing setup fact is not reported if the record gives a reason. A missing speed always is.
	d.Expect = []string{"date", schema.TTFT}
	if run.Workload.OutputTokens > 1 {
		d.Expect = append(d.Expect, schema.DecodeTPS)
	}
	for _, fact := range []string{schema.SettingContext, schema.SettingKVType, schema.SettingGPUCount} {
		if run.Missing[fact] == "" && len(run.Rounds) > 0 {
			d.Expect = append(d.Expect, fact)
		}
	}
}

func readDoubts(d *format.Draft, run *record.Run, rounds *tree.Node) {
	for _, doubt := range run.Doubts() {
		if doubt.Impossible {
			d.Contradict(rounds, doubt.Reason, doubt.Metrics...)
		} else {
			d.Doubts = append(d.Doubts, format.Doubt{Reason: doubt.Reason, Covers: doubt.Covers})
		}
	}
}

func readRequests(d *format.Draft, run *record.Run, rounds *tree.Node) {
	before := 0.0 // Start times continue from one round to the next.
	for r := range run.Rounds {
		round, nodes := &run.Rounds[r], rounds.Items()[r].Get("requests").Items()
		for i := range round.Requests {
			q := &round.Requests[i]
			request := q.Observed()
			request.StartS, request.Pointer = new(before+q.StartS), nodes[i].Pointer()
			if q.Fault == nil {
				checkRequest(d, q, nodes[i])
			}
			d.Requests = append(d.Requests, request)
		}
		before += round.WallS()
	}
}

// checkRequest reports values that the runner never writes, as the file was then edited.
func checkRequest(d *format.Draft, q *record.Request, at *tree.Node) {
	const gapRounding = 1e-6
	gaps := 0.0
	for _, us := range q.GapsUS {
		gaps += float64(us)/1e6 - gapRounding
	}
	switch {
	case q.FirstS <= 0 || q.LastS < q.FirstS || q.EndS < q.LastS:
		d.Contradict(at, at.Pointer()+" does not have 0 < first_s ≤ last_s ≤ end_s",
			schema.TTFT, schema.DecodeTPS, schema.TPOT, schema.E2E)
	case gaps > q.LastS-q.FirstS:
		d.Contradict(at, at.Pointer()+" has gaps_us that add up to more than last_s − first_s", schema.DecodeTPS, schema.TPOT, schema.ITL)
	}
	if q.Checks != nil && q.Checks.Passed > q.Checks.Total {
		d.Contradict(at, at.Pointer()+" passes more checks than it has", schema.Quality)
	}
}

var machineFields = []format.Field{
	{Name: "CPU", At: "cpu"}, {Name: "CPU threads", At: "threads"}, {Name: "Memory, GiB", At: "memory_gib"}, {Name: "OS", At: "os"},
}

func readDetails(d *format.Draft, run *record.Run, command string, root, row *tree.Node) {
	setup, workload := row.Get("setup"), row.Get("workload")
	d.Remark("Command", command, root.Get("command"))
	d.Remark("Server command", plain.ShellJoin(run.Setup.ServerCommand), setup.Get("server_command"))
	d.Detail("Measured by benchbook", root.Get("benchbook"))
	d.Detail("Seed", root.Get("seed"))
	d.Detail("Weights", setup.Get("weights"))
	d.Detail("Suite SHA-256", workload.Get("suite_sha256"))
	if run.Workload.WarmupLimitS == 0 {
		d.Detail("Warm-up requests a round", workload.Get("warmup"))
	} else {
		waves := lo.Map(run.Rounds, func(r record.Round, _ int) string { return strconv.Itoa(len(r.Warmup.Waves)) })
		d.Remark("Warm-up waves, by round", strings.Join(waves, ", "), row.Get("rounds"))
	}
	d.Detail("Rounds planned", workload.Get("repeats"))
	d.Describe(setup.Get("machine"), machineFields...)
	for i, gpu := range lo.FromPtr(run.Setup.Machine).GPUs {
		d.Remark("GPU", describeGPU(gpu), setup.Get("machine", "gpus").Items()[i])
	}
	for _, field := range slices.Sorted(maps.Keys(run.Missing)) {
		d.Remark("Not recorded: "+cmp.Or(schema.Define(field).Label, field), run.Missing[field], row.Get("missing", field))
	}
}

func describeGPU(gpu record.GPU) string {
	text := gpu.Name
	if gpu.MemoryGiB > 0 {
		text += ", " + strconv.FormatFloat(gpu.MemoryGiB, 'f', 1, 64) + " GiB"
	}
	if gpu.Driver != "" {
		text += ", driver " + gpu.Driver
	}
	return text
}

// decode turns a valid row into the type that the runner wrote it from, so that
// the format's keys are spelled in one place.
func decode(row *tree.Node) (*record.Run, error) {
	text, err := json.Marshal(row.Plain((*tree.Node).Discarded), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	run := new(record.Run)
	err = json.Unmarshal(text, run)
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return nil, fmt.Errorf("%s%s is out of range", row.Pointer(), semantic.JSONPointer)
	}
	return run, err
}
