package ingest_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/width"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// fortySeconds is a result of 40 s at the given total output.
func fortySeconds(output float64) string {
	return fmt.Sprintf(`{"model_id": "Heron-8B", "tokenizer_id": "Heron-8B", "num_prompts": 40, "max_concurrency": 4, "duration": 40.0, "completed": 40,
"total_input_tokens": 20480, "total_output_tokens": %.0f, "output_throughput": %v, "mean_ttft_ms": %v}`, 40*output, output, output/3)
}

const fourSamples = "elapsed_s,power_w,temp_c,gpu_util,mem_used_mb\n10,290,60,95,2048\n20,310,64,95,4096\n30,295,63,95,4096\n40,305,62,95,4096\n"

// logFigures returns a run's figures from its log, by name and case.
func logFigures(r *schema.Run) map[string]float64 {
	figures := map[string]float64{}
	for _, m := range r.Metrics {
		if m.File != "" {
			figures[strings.TrimSpace(m.Name+" "+m.Case)] = math.Round(m.Value*1000) / 1000
		}
	}
	return figures
}

func rowsOf(header string, row func(second int) string) string {
	for second := 10; second <= 40; second += 10 {
		header += row(second)
	}
	return header
}

func TestTelemetryLayouts(t *testing.T) {
	want := map[string]float64{schema.Power: 300, schema.Energy: 1.5, schema.Temperature: 64, schema.GPUMemory: 4}
	for name, log := range map[string]string{
		"own columns":       fourSamples,
		"use as a fraction": strings.ReplaceAll(fourSamples, ",95,", ",0.95,"),
		"after a preamble":  "Monitor started\nLog file: gpu.log\nInterval: 10s\nUsing nvidia-smi for GPU monitoring\n\n----------\n" + fourSamples,
		"no final line end": strings.TrimSpace(fourSamples),
		"cut in a number":   fourSamples + "50,9,99,95,40",
		"Windows":           "\ufeff" + strings.ReplaceAll(fourSamples, "\n", "\r\n"),
		"semicolons":        rowsOf("time;Power (W);Temp (°C);VRAM (GB)\n", func(s int) string { return fmt.Sprintf("%d;300,0;64;4,0\n", s) }),
		"day first":         rowsOf("time,power_w,temp_c,vram_gb\n", func(s int) string { return fmt.Sprintf("01.03.2026 10:00:%d,300,64,4\n", s) }),
		"full-width digits": rowsOf("time,power_w,temp_c,vram_gb\n", func(s int) string {
			return width.Widen.String(fmt.Sprintf("2026-03-01 10:00:%d", s)) + ",３００．０,６４,４\n"
		}),
		"a spreadsheet's days": rowsOf("time,power_w,temp_c,vram_gb\n", func(s int) string { return fmt.Sprintf("%.8f,300,64,4\n", 46024.5+float64(s)/86400) }),
		"seconds since a boot": rowsOf("time,power_w,temp_c,vram_gb\n", func(s int) string { return fmt.Sprintf("%d.5,300,64,4\n", 46024+s) }),
		"an open date at midnight": "time,power_w,temp_c,vram_gb\n12/04/2026 23:59:45,300,64,4\n12/04/2026 23:59:55,300,64,4\n" +
			"13/04/2026 00:00:05,300,64,4\n13/04/2026 00:00:15,300,64,4\n",
		"Markdown":           rowsOf("| t | power_w | temp_c | vram_gb |\n|---|---|---|---|\n", func(s int) string { return fmt.Sprintf("| %d | 300 | 64 | 4 |\n", s) }),
		"idle before, after": "elapsed_s,power_w,temp_c,gpu_util,mem_used_mb\n0,20,40,0,10\n" + strings.SplitN(fourSamples, "\n", 2)[1] + "50,20,40,0,10\n60,20,40,0,10\n",
		"nvidia-smi, two GPUs": rowsOf("timestamp, index, name, power.draw [W], power.limit [W], temperature.gpu, memory.used [MiB], memory.total [MiB]\n", func(s int) string {
			return fmt.Sprintf("2026/03/01 10:00:%d.101, 0, Card, 200.00 W, 350.00 W, 64, 3072 MiB, 24576 MiB\n2026/03/01 10:00:%[1]d.140, 1, Card, 100.00 W, [N/A], 50, 1024 MiB, 24576 MiB\n", s)
		}),
		"nvidia-smi, no units or index, repeated header": rowsOf("", func(s int) string {
			return fmt.Sprintf("timestamp, power.draw, temperature.gpu, memory.used\n2026/03/01 10:00:%d.101, 200.00, 64, 3072\n2026/03/01 10:00:%[1]d.103, 100.00, 50, 1024\n", s)
		}),
		"a column for each GPU": rowsOf("t,gpu0_power_w,gpu1_power_w,cpu_power_w,gpu0_temp,gpu1_temp,gpu0_mem_gb,gpu1_mem_gb\n", func(s int) string {
			return fmt.Sprintf("%d,200,100,77,50,64,3,1\n", 1772359200000+1000*s)
		}),
		"JSON lines": rowsOf("", func(s int) string {
			return fmt.Sprintf(`{"t": %d, "gpu": 0, "power_w": 200, "temp_c": 64, "mem_used_mb": 3072}`+"\n"+`{"gpu": 1, "t": %[1]d, "power_w": "100 W", "temp_c": null, "mem_used_mb": 1024}`+"\n", s)
		}) + `{"t": 50, "gpu": 0, "power_w": 2`,
		"dmon": rowsOf("#Time        gpu    pwr  gtemp  mtemp     sm    mem     fb\n#HH:MM:SS    Idx      W      C      C      %      %     MB\n", func(s int) string {
			return fmt.Sprintf(" 10:00:%d      0    300     64      -     99     70   4096\n", s)
		}),
	} {
		a := files{"run.json": fortySeconds(200), "run-gpu.csv": log}.load(t)
		same(t, name+": runs", len(a.Runs), 1)
		same(t, name, logFigures(a.Runs[0]), want)
		same(t, name+": unlinked", a.findings(schema.RuleUnmatched), []schema.Finding{})
	}
}

func TestTelemetryThatIsNotOneRunsGivesNoEnergy(t *testing.T) {
	want := map[string]float64{"power_w whole log": 300, "temperature_c whole log": 64, "peak_gpu_memory_gib whole log": 4}
	for caveat, archive := range map[string]files{
		"covers 2 runs":  {"run.jsonl": strings.ReplaceAll(fortySeconds(200), "\n", "") + "\n" + strings.ReplaceAll(fortySeconds(301), "\n", ""), "run.csv": fourSamples},
		"covers 400 s":   {"run.json": fortySeconds(200), "run.csv": strings.NewReplacer("\n10,", "\n100,", "\n20,", "\n200,", "\n30,", "\n300,", "\n40,", "\n400,").Replace(fourSamples)},
		"the run used 4": {"run.json": fortySeconds(200), "run.csv": fourSamples, "meta.yaml": "settings: {tensor_parallel: 4}"},
		"used no GPU":    {"run.json": fortySeconds(200), "run.csv": fourSamples, "meta.yaml": "accelerator: CPU only"},
		"spans machines": {"run.json": fortySeconds(200), "run.csv": fourSamples, "meta.yaml": "backend: RPC"},
		"No GPU was at":  {"run.json": fortySeconds(200), "run.csv": strings.ReplaceAll(fourSamples, ",95,", ",3,")},
		"the run used 2": {"run.json": fortySeconds(200), "run.csv": fourSamples, "meta.yaml": "accelerator: 2 × RTX 3090"},
		"no times":       {"run.json": fortySeconds(200), "run.csv": "power.draw [W], temperature.gpu, memory.used [MiB]\n" + strings.Repeat("300 W, 64, 4096 MiB\n", 5)},
	} {
		r := archive.load(t).Runs[0]
		same(t, caveat, logFigures(r), want)
		mentions(t, r.Telemetry.Caveat, caveat)
		for _, m := range r.Metrics {
			if m.File != "" && compare.Rankable(r, &m) {
				t.Errorf("%s: %s may be ranked", caveat, m.Name)
			}
		}
	}
}

// sweepWithOneLog has runs of these lengths, 10 s apart, that draw 100 W, 200 W and so on.
// Its log has a sample a second, and starts so many idle seconds early.
func sweepWithOneLog(datedAt float64, idle int, lengths ...int) files {
	archive := files{"meta.yaml": "telemetry: gpu.csv"}
	log, now := "elapsed_s,power_w,gpu_util\n", 0
	samples := func(seconds, watts, use int) {
		for range seconds {
			log, now = log+fmt.Sprintf("%d,%d,%d\n", now, watts, use), now+1
		}
	}
	samples(idle, 20, 0)
	for i, seconds := range lengths {
		date := time.Date(2026, 3, 1, 23, 55, now+int(datedAt*float64(seconds)), 0, time.UTC).Format("20060102-150405")
		archive[fmt.Sprintf("%d.json", i)] = fmt.Sprintf(`{"date": %q, "model_id": "Heron-8B", "tokenizer_id": "Heron-8B", "num_prompts": 40, "max_concurrency": %d,
"duration": %d, "completed": 40, "total_input_tokens": 20480, "total_output_tokens": %d, "output_throughput": 50}`, date, i+1, seconds, 50*seconds)
		samples(seconds, 100*(i+1), 95)
		samples(10*min(1, len(lengths)-1-i), 20, 0)
	}
	archive["gpu.csv"] = log
	return archive
}

func TestASharedLogIsSplitByTheRunsTimes(t *testing.T) {
	own := func(watts float64) map[string]float64 {
		return map[string]float64{schema.Power: watts, schema.Energy: watts / 50}
	}
	packed := sweepWithOneLog(1, 0, 300, 100, 200)
	packed["gpu.csv"] = gzipped(t, []byte(strings.ReplaceAll(packed["gpu.csv"], "\n", "\r")), 1)
	wide := sweepWithOneLog(1, 0, 300, 100, 200)
	wide["gpu.csv"], wide["gpu.csv.meta.yaml"] = strings.Join(strings.Split(wide["gpu.csv"], ""), "\x00")+"\x00", "encoding: utf-16le"
	for name, archive := range map[string]files{
		"in a stated encoding": wide,
		"dated by the end":     sweepWithOneLog(1, 0, 300, 100, 200), "by the start": sweepWithOneLog(0, 0, 300, 100, 200),
		"equal lengths": sweepWithOneLog(1, 3, 100, 100, 100), "a long idle start": sweepWithOneLog(1, 500, 300, 100, 200), "packed": packed,
	} {
		for i, r := range archive.load(t).Runs {
			same(t, name, logFigures(r), own(100*float64(i+1)))
			mentions(t, r.Metric(schema.Power).Formula, "part of a log of 3 runs")
		}
	}

	short := sweepWithOneLog(1, 0, 300, 8, 200).load(t).Runs
	same(t, "beside a short run", logFigures(short[2]), own(300))
	mentions(t, short[1].Telemetry.Caveat, "too short")

	lost, restarted := sweepWithOneLog(1, 0, 300, 100, 200), sweepWithOneLog(1, 0, 300, 100, 200)
	delete(lost, "0.json")
	restarted["gpu.csv"] = strings.Replace(restarted["gpu.csv"], "\n305,", "\n0,", 1)
	for caveat, archive := range map[string]files{"do not fit": lost, "no steady clock": restarted} {
		for _, r := range archive.load(t).Runs {
			mentions(t, r.Telemetry.Caveat, caveat)
			same(t, caveat, []any{r.Metric(schema.Power) == nil, r.Has(schema.Energy), len(r.Derived)}, []any{true, false, 0})
		}
	}
}

func TestALongSharedLogIsSplitHoweverItIsSaved(t *testing.T) {
	const long = 17 << 20 // From 16 MiB on, a log is first tried as a stream.
	log := sweepWithOneLog(1, 0, 300, 100, 200)["gpu.csv"]
	comments := strings.Repeat("# "+strings.Repeat(".", 1021)+"\n", long>>10)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log + comments[:long/2])
	if err != nil {
		t.Fatal(err)
	}
	var stored strings.Builder
	zw, _ := gzip.NewWriterLevel(&stored, gzip.NoCompression)
	if _, err := io.WriteString(zw, comments); err != nil || zw.Close() != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{"plain": log + comments, "UTF-16": wide, "gzipped": gzipped(t, []byte(log), 1) + stored.String()} {
		archive := sweepWithOneLog(1, 0, 300, 100, 200)
		archive["gpu.csv"] = saved
		same(t, name, logFigures(archive.load(t).Runs[1]), map[string]float64{schema.Power: 200, schema.Energy: 4})
	}
}

func TestTelemetryLinks(t *testing.T) {
	archive := files{"1-chat.json": fortySeconds(200), "1-telemetry.csv": fourSamples, "11-long.json": fortySeconds(301), "11-telemetry.csv": fourSamples, "2-none.json": fortySeconds(77)}
	a := archive.load(t)
	mentions(t, a.only(schema.RuleUnmatched).Message, "2 telemetry logs")
	same(t, "the proposal", a.Others[0], schema.OtherFile{Path: "1-telemetry.csv", Kind: schema.FileTelemetry, Link: "*-telemetry.csv"})

	archive["benchbook.yaml"] = `paths: [{match: "**", telemetry: "*-telemetry.csv"}]`
	a = archive.load(t)
	same(t, "links", []any{a.run("1-chat.json/1").Telemetry.File, a.run("11-long.json/1").Telemetry.File, a.run("2-none.json/1").Telemetry == nil},
		[]any{"1-telemetry.csv", "11-telemetry.csv", true})
	same(t, "findings", len(a.findings(schema.RuleUnmatched)), 0)

	a = files{"a/x.json": fortySeconds(200), "a/x.json.meta.yaml": "telemetry: ../gpu/monday.csv", "gpu/monday.csv": fourSamples}.load(t)
	same(t, "by a sidecar", a.Runs[0].Metric(schema.Power).File, "gpu/monday.csv")
	mentions(t, files{"x.json": fortySeconds(200), "x.json.meta.yaml": "telemetry: lost.csv"}.load(t).only(schema.RuleUnmatched).Message, "lost.csv")
}

func TestResultsWithPowerAreNoTelemetry(t *testing.T) {
	a := files{"sheet.csv": "timestamp,model,decode_tps,power_w\n2026-03-01 10:00:00,Heron-8B,41.5,280\n2026-03-01 11:00:00,Heron-8B,43.5,290\n"}.load(t)
	same(t, "a sheet", len(a.Runs), 2)
	a = files{"run.log": fourSamples + strings.Repeat("50,300,60,95,1\n", 200) + content(t, "testdata/formats/vllm-bench/console.txt")}.load(t)
	same(t, "samples before a result", a.Files[0].Format, "vllm-bench")
}

func TestSamplesWithoutAHeaderAreNoRuns(t *testing.T) {
	for _, row := range []string{"2026/03/01 10:00:10.101, 0, 200.00, 64\n", "200.00 W, 64, 3072 MiB\n", "0, RTX 3090, 95 %\n"} {
		a := files{"run.json": fortySeconds(200), "run-gpu.csv": strings.Repeat(row, 4)}.load(t)
		same(t, row, []int{len(a.Runs), len(a.errors())}, []int{1, 0})
		mentions(t, a.only(schema.RuleUnknownFormat).Remedy, "noheader")
	}
}

func FuzzTelemetry(f *testing.F) {
	f.Add(fourSamples)
	f.Add("timestamp, index, power.draw [W]\n2026/03/01 10:00:10.101, 0, 200.00 W\n2026/03/01 10:00:11.101, 0, [N/A]\n")
	f.Add(`{"t": 1, "power_w": 200}` + "\n" + `{"t": 41, "power_w": 3e2}`)
	f.Fuzz(func(t *testing.T, log string) {
		for _, r := range (files{"run.json": fortySeconds(200), "run-gpu.csv": log}).load(t).Runs {
			for name, v := range logFigures(r) {
				if math.IsNaN(v) || math.IsInf(v, 0) || v < 0 {
					t.Errorf("%s is %v", name, v)
				}
			}
		}
	})
}

func TestSamplesAfterAResultDoNotHideIt(t *testing.T) {
	a := files{"run.log": "model,decode_tps\nHeron-8B,41.5\n\n\n\n\n" + fourSamples}.load(t)
	same(t, "model", a.run("run.log/1").Model.Value, "Heron-8B")
}

func TestTelemetryNumbersAreReadAsInATable(t *testing.T) {
	load := func(header, cells string) loaded {
		separator := header[1:2]
		log := rowsOf(header+"\n", func(s int) string { return fmt.Sprint(s, separator, cells, "\n") })
		return files{"run.json": fortySeconds(200), "run-gpu.csv": log}.load(t)
	}
	want := map[string]float64{schema.Power: 1200.5, schema.Energy: 6.003, schema.Temperature: 60, schema.GPUMemory: 20}
	for _, c := range [][2]string{
		{"t,power.draw [W],temp,memory.used [MiB]", `1200.50,60,"20,480"`},
		{"t\tpower.draw [W]\ttemp\tmemory.used [MiB]", "1,200.50\t60\t20,480"},
		{"t;power.draw [W];temp;memory.used [MiB]", "1.200,50;60;20.480"},
		{"t,power_kw,temp,vram_gb", "1.2005,60,20"},
		{"t,power,temp,memory.used", "1.2005 kW,60 °C,20 GiB"},
		{"t,power1_average,temp1_input,vram_used_kb", "1200500000,60000,20971520"},
	} {
		same(t, c[0], logFigures(load(c[0], c[1]).Runs[0]), want)
	}
	a := load("t,power,temp,vram_gb", "2 hp,60000,20")
	same(t, "unknown units", logFigures(a.Runs[0]), map[string]float64{schema.GPUMemory: 20})
	mentions(t, a.only(schema.RuleIncomplete).Message, "8 readings", `"2 hp"`)
}
