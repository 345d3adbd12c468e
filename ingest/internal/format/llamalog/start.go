package llamalog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/schema"
)

// A Start is the log of one start of a program whose results say nothing of their
// setup. To a Log it adds the model and the settings that were really loaded.
type Start struct {
	Log
	// HasResults reports whether any tool's results were read since the start.
	HasResults bool

	// said holds the model's file, and the groups of factLines by their names. Each keeps its first value,
	// as a draft model's come after the target's.
	said map[string]string
	cpu  string
	// usedBackends and usedCards hold the GPUs that the model was loaded for. listed
	// marks a log that names every device or buffer, so that no GPU means none.
	usedBackends, usedCards, cardIDs []string
	listed                           bool
	// named marks a log that says which devices are in use.
	named bool
}

// Starts splits a file into the starts of programs. A result takes nothing from
// another start, which may be on another machine.
type Starts struct{ current *Start }

// Current returns the start that the last line belongs to.
func (s *Starts) Current() *Start {
	if s.current == nil {
		s.current = &Start{said: map[string]string{}}
	}
	return s.current
}

var (
	resultLine  = regexp.MustCompile(`eval time|Final estimate|Mean PPL|t/s \| Generation|"speed_tg"|"predicted_ms"|^\|[^|]*\|[^|]*\d[^|]*\|.*\d[.,]\d\d`)
	versionLine = format.Line("build", `\bbuild(?:: | = )(\d+) \((\w+)\)|\bbuild(?:_info| *): b(\d+)-(\w+)|\bbuild (\d+) \((\w+)\)|`+
		`\bbuild=(\d+) commit="(\w+)"`)
	// modelLine takes no path that a terminal has cut short.
	modelLine = format.Line("odel", `loaded meta data with .* tensors from (.+?)(?: \(version |(\.gguf)\b[^/\\]*$)|`+
		`loading model (?:from )?'(.+?)'|llama\.cpp: loading model from (.+)|^(?:model {2,}: |Model: https://huggingface\.co/)(\S.*)`)
	usedLine   = format.Line("using device", `using device ([A-Za-z]+)(\d*) \((.+?)\)(?: \([^()]*\))? - \d+ MiB`)
	listedLine = format.Line("MiB free)", `- ([A-Za-z]+)(\d*) *: (.+) \(\d+ MiB, \d+ MiB free\)`)
	bufferLine = format.Line("buffer size", `load_tensors: +([A-Za-z]+)\d*(\w*) (?:model )?buffer size`)
)

// Read takes in one line.
func (s *Starts) Read(line string, number int) {
	if line = strings.TrimSpace(line); line == "" || len(line) > format.LongestLine {
		return
	}
	start := s.Current()
	if strings.ContainsAny(line, `|"=:`) && isResult(line) {
		start.HasResults = true
		return
	}
	switch command := IsCommand(line); {
	case IsFooter(line): // llama-bench ends with it, and its log is not ours.
		s.current = nil
		return
	case command && start.Command != nil && !start.HasResults && start.said["file"] == "" && start.Crash.Line == 0:
		s.current = nil // Of two commands in a row, either could be the next result's.
		return
	case command, start.HasResults && (opens(line) || strings.HasPrefix(line, "```")),
		start.Crash.Line > 0 && start.said["file"] != "" && opens(line):
		s.current = nil
	}
	s.Current().read(line, number)
}

func isResult(line string) bool {
	return (line[0] == '|' || strings.Contains(line, "eval time") || strings.Contains(line, "PPL") || strings.Contains(line, "t/s") || strings.Contains(line, `":`)) &&
		resultLine.MatchString(line)
}

// opens reports whether a line is among the first that a program prints.
func opens(line string) bool {
	return IsBanner(line) || strings.Contains(line, "load_backend: ") || strings.Contains(line, "device_info:") ||
		strings.Contains(line, "llama backend init") || strings.Contains(line, "fitting params to device memory") ||
		versionLine.Matches(line) || modelLine.Matches(line)
}

const inContext = `(?:context|with_model|from_model): `

var factLines = []*format.Pattern{
	format.Line("general.name", `: general\.name += (?P<name>.+)`),
	format.Line("type ", `: (?:file type|model ftype) += (?P<quant>.+)`),
	format.Line(" size ", `: (?:file|model) size += (?P<bytes>[\d.]+ [GM]iB)`),
	format.Line("model params", `model params += (?P<parameters>[\d.]+ [MBT])`),
	format.Line("model type", `model type += (?P<type>\S+)`),
	format.Line(": arch ", `: arch += (?P<architecture>\S+)`),
	format.Line("offloaded", `offloaded (?P<n_gpu_layers>\d+)/\d+ layers`),
	format.Line("n_threads", `system.info.*?\bn_threads ?= ?(?P<n_threads>\d+)`),
	format.Line(": n_", inContext+`(?:n_ctx += (?P<n_ctx>\w+)|n_batch += (?P<n_batch>\w+)|n_ubatch += (?P<n_ubatch>\w+))`),
	format.Line("flash_attn", inContext+`flash_attn += (?P<flash_attn>\w+)`),
	format.Line("generate: ", `generate: n_ctx = (?P<n_ctx>\d+), n_batch = (?P<n_batch>\d+)`),
	format.Line("n_slots", `n_slots ?= ?(?P<n_slots>\d+)`),
	format.Line("K (", `K \((?P<keys>\w+)\): .* V \((?P<values>\w+)\)`),
	format.Line("fused_moe", `(?P<fork>fused_moe) +=`),
	format.Line("print_info: ", `(?P<mainline>print_info): file `),
}

// settings maps llama.cpp's names of parameters to ours.
var settings = map[string]string{
	"n_ctx": schema.SettingContext, "n_kv_max": schema.SettingContext, "n_batch": schema.SettingBatch, "n_ubatch": "ubatch",
	"flash_attn": schema.SettingFlashAttn, "n_gpu_layers": schema.SettingGPULayers, "n_threads": schema.SettingThreads,
	"n_slots": schema.SettingSlots,
}

// SetParameter gives a run the setting that one of llama.cpp's parameters is, if it lacks it.
func SetParameter(d *format.Draft, name, value string) {
	if name == "flash_attn" || value == "-1" {
		value = flags.Switch(value)
	}
	if settings[name] != "" {
		fill(d, settings[name], value)
	}
}

func fill(d *format.Draft, setting, value string) {
	d.Set(setting, cmp.Or(d.Setting(setting), value), schema.FromFile)
}

func (s *Start) read(line string, number int) {
	if strings.Contains(line, "| task ") || strings.Contains(line, ": - kv ") { // Most lines of a long log.
		return
	}
	s.Read(line, number)
	for _, pattern := range factLines {
		for i, value := range pattern.Groups(line) {
			if name := pattern.SubexpNames()[i]; name != "" {
				s.said[name] = cmp.Or(s.said[name], value)
			}
		}
	}
	if m := versionLine.Groups(line); m != nil {
		s.Build, s.Commit = m[1]+m[3]+m[5]+m[7], m[2]+m[4]+m[6]+m[8]
	} else if m := modelLine.Groups(line); m != nil {
		s.said["file"] = cmp.Or(s.said["file"], strings.Join(m[1:], ""))
	} else if m := usedLine.Groups(line); m != nil {
		s.named = true
		s.readCard(m)
	} else if m := listedLine.Groups(line); m != nil {
		s.readCard(m)
	} else if m := bufferLine.Groups(line); m != nil {
		if s.listed = true; m[2] != "_Host" {
			s.useBackend(m[1])
		}
	}
}

func (s *Start) readCard(m []string) {
	if s.listed = true; m[1] == "CPU" {
		s.cpu = m[3]
	} else if s.useBackend(m[1]) && len(s.usedCards) < maxDevices && !slices.Contains(s.cardIDs, m[1]+m[2]) {
		s.cardIDs, s.usedCards = append(s.cardIDs, m[1]+m[2]), append(s.usedCards, m[3])
	}
}

// useBackend records a backend, and reports whether it is a GPU's.
func (s *Start) useBackend(name string) bool {
	backend := names.Backend(name)
	if slices.Contains(hostBackends, backend) {
		return false
	}
	if len(s.usedBackends) < maxDevices && !slices.Contains(s.usedBackends, backend) {
		s.usedBackends = append(s.usedBackends, backend)
	}
	return true
}

// Scales holds the units of a model's size and parameters, in lower case.
var Scales = map[string]float64{"": 1, "mib": 1 << 20, "gib": 1 << 30, "m": 1e6, "b": 1e9, "t": 1e12}

// scaled reads a figure such as "7.24 B", and returns 0 for any other text.
func scaled(printed string) int64 {
	figure, unit, _ := strings.Cut(strings.ToLower(printed), " ")
	if v := format.Number(figure) * Scales[unit]; v < 1e18 {
		return int64(v)
	}
	return 0
}

// ShowsEngine reports whether the log tells llama.cpp from ik_llama.cpp.
func (s *Start) ShowsEngine() bool { return s.said["fork"] != "" || s.said["mainline"] != "" }

// Describe gives a run the start's model, build, settings and devices. Settings that
// the run has already stay. Batch counts its prompt tokens.
func (s *Start) Describe(d *format.Draft, batch int) {
	if s.SetBuild(d); s.said["fork"] != "" {
		d.Engine.Spelling = "ik_llama.cpp"
	}
	s.setModel(d)
	for name, value := range s.said {
		SetParameter(d, name, value)
	}
	if s.said["keys"] != "" {
		fill(d, schema.SettingKVType, flags.KVType(s.said["keys"], s.said["values"]))
	}
	// What was loaded outranks what was asked for, but recent builds log little of it.
	asked := flags.Settings(s.Command)
	for name, value := range asked {
		fill(d, name, value)
	}

	u := Use{
		CPUInfo: s.cpu, GPUInfo: strings.Join(s.usedCards, ", "), InUse: s.named, Backends: s.usedBackends,
		GPULayers: s.said["n_gpu_layers"], Devices: asked[flags.Device], Batch: batch,
	}
	if s.listed && u.Backends == nil && len(s.backends()) == 0 {
		u.Backends = []string{"CPU"}
	}
	s.SetDevices(d, u)
}

// setModel takes the name inside the file as generic, since it is often that of a folder or a whole family.
func (s *Start) setModel(d *format.Draft) {
	size := &d.ModelSize
	size.Bytes, size.Parameters = scaled(s.said["bytes"]), scaled(s.said["parameters"])
	size.Recorded = size.Parameters > 0
	if s.said["type"] != "" {
		size.Type, size.Active = strings.TrimSpace(s.said["architecture"]+" "+s.said["type"]), names.Size(s.said["type"]).Active
	}
	inner := names.Model(cmp.Or(s.said["name"], size.Type))
	inner.Generic, inner.Quant = true, names.ModelType("llama 1B "+s.said["quant"]).Quant
	SetModel(d, cmp.Or(s.said["file"], s.ModelFile()), inner, names.Size(inner.Name).Parameters == 0)
}

var fileName = names.Memo(names.Model)

// SetModel names a run's model after its file, unless that says less than the name inside it. Where
// several models have that name, it gets the count of parameters of the run's ModelSize.
func SetModel(d *format.Draft, file string, inner names.ModelName, shared bool) {
	m := fileName(file)
	d.Quant.Spelling = cmp.Or(m.Quant, inner.Quant)
	if (m.Name == "" || m.Generic) && inner.Name != "" {
		if m = inner; shared && d.ModelSize.Recorded {
			m.Name += " (" + Parameters(float64(d.ModelSize.Parameters)) + ")"
		}
	}
	d.Model = schema.Fact{Value: m.Name, Spelling: m.Spelling, Generic: m.Generic}
}

// Parameters spells a count of parameters as llama.cpp prints it.
func Parameters(count float64) string {
	if count < 1e9 {
		return fmt.Sprintf("%.2f M", count/1e6)
	}
	return fmt.Sprintf("%.2f B", count/1e9)
}
