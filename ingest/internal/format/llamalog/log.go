// Package llamalog reads what llama.cpp's programs log around their results: the
// command, the devices, the build and any failure. From that it tells what a run
// really computed on.
package llamalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/names"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A Log is what the lines of one start of a program say. Its zero value is empty.
type Log struct {
	// Command is the last command that was read, from the program's name on. The flags
	// of a wrapper such as numactl or docker are not the program's.
	Command format.Command
	// Prompted marks a command that follows a shell's prompt, or is traced by `set -x`.
	Prompted bool
	// Commit and Build identify the program's version.
	Commit, Build string
	Crash         format.Crash

	// startups holds what each family of GPU backends found.
	startups map[string]startup
	// runtime is "CUDA", "ROCm" or "MUSA", which print their devices alike.
	runtime string
	// remote marks a log that shows a device of an RPC server in use.
	remote bool
	// failedModel is the file that an error message names.
	failedModel string
	// continued marks a command whose last line ended in a backslash.
	continued bool
}

// A startup has a backend's cards in the order of their indexes, or else its failure.
type startup struct {
	cards   []device
	failure *initFailure
}

// An initFailure is the line on which a GPU backend failed to start.
type initFailure struct {
	line     int
	text     string
	reported bool
}

// maxDevices bounds the cards of one backend.
const maxDevices = 256

var (
	foundLine  = regexp.MustCompile(`(?i)found \d+ (CUDA|ROCm|MUSA) devices`)
	cudaLine   = regexp.MustCompile(`\bDevice (\d+): ([^,]+), (compute capability|gfx\w*)`)
	vulkanLine = regexp.MustCompile(`(?:ggml_vulkan: (\d+) =|^Vulkan(\d+):) ([^|]+?) *(?:\| uma: (\d)|$)`)
	syclLine   = regexp.MustCompile(`^\| *(\d+)\| *\[\w+:gpu:\d+\]\| *([^|]+)\|`)
	metalLine  = regexp.MustCompile(`ggml_metal\w*: (?:GPU name: +|picking default device: )(?:MTL\d+ \()?([A-Z][a-zA-Z]+ [^()]+)`)
	failedLine = regexp.MustCompile(`ggml_\w+: failed to initialize (CUDA|ROCm|MUSA)\b.*|` +
		`ggml_(vulkan): (?:No devices found|Found 0 Vulkan devices).*|^(?i:.*found 0 (CUDA|ROCm|MUSA) devices).*`)
	remoteLine = regexp.MustCompile(`using device RPC|RPC\d*\[\S+\] (?:model|KV|compute) buffer|Remote RPC server|libggml-rpc\.\S+\(|^Failed to connect to \S+:\d+$`)
	buildLine  = regexp.MustCompile(`(?i)\bbuild: ([0-9a-f]+|unknown) \((\d+)\)`)
	program    = format.Line("llama-",
		`(llama-(?:bench|batched-bench|sweep-bench|cli|server|perplexity|completion))(?:\.exe)?["']? +(-.*|\\$)`)
	// smallAPU matches the graphics of AMD's processors, which llama.cpp cannot use beside a card.
	smallAPU = regexp.MustCompile(`^gfx(90c|103[567]|1103)$`)
)

// IsCommand reports whether a line starts one of llama.cpp's programs.
func IsCommand(line string) bool { return program.Matches(line) }

// IsFooter reports whether a line is the one with which llama-bench ends.
func IsFooter(line string) bool { return text.Contains(line, "build: ") && buildLine.MatchString(line) }

// IsBanner reports whether a line is one with which a GPU backend starts.
func IsBanner(line string) bool {
	return strings.Contains(line, "ggml_") && (foundLine.MatchString(line) || failedLine.MatchString(line) ||
		strings.Contains(line, "ggml_vulkan: Found ") || metalLine.MatchString(line))
}

// Read takes in one line.
func (l *Log) Read(line string, number int) {
	if line = strings.TrimSpace(line); len(line) > format.LongestLine {
		return
	}
	switch {
	case l.continued:
		l.Command = append(l.Command[:min(len(l.Command), format.MaxWords)], format.ParseCommand(line)...)
		l.continued = strings.HasSuffix(line, `\`)
	case IsCommand(line):
		m, first := program.FindStringSubmatch(line), strings.Fields(line)[0]
		l.Command, l.continued = format.ParseCommand(m[1]+" "+m[2]), strings.HasSuffix(line, `\`)
		l.Prompted = strings.ContainsAny(first, "$❯>%#+➜") && !strings.Contains(first, "llama-")
	case IsFooter(line):
		m := buildLine.FindStringSubmatch(line)
		l.Commit, l.Build = m[1], m[2]
	case !strings.HasPrefix(line, "|") || strings.Contains(line, ":gpu:"):
		l.readDevice(line, number)
		l.Crash.Read(line, number)
		if _, rest, found := strings.Cut(line, " model '"); found && strings.Contains(line, "error: failed to") {
			l.failedModel, _, _ = strings.Cut(rest, "'")
		}
		l.remote = l.remote || ((text.Contains(line, "rpc") || strings.HasPrefix(line, "Failed")) && remoteLine.MatchString(line))
	}
}

// ModelFile returns the only model that the command names, else the one that
// failed to load, or "".
func (l *Log) ModelFile() string {
	return cmp.Or(l.Command.Value("-m", "--model", "-hf"), l.failedModel)
}

// SetBuild sets the engine, its version and the command.
func (l *Log) SetBuild(d *format.Draft) {
	d.Ran(l.Command)
	d.Engine.Spelling = "llama.cpp"
	if d.EngineVersion.Spelling = names.Clean(l.Commit); len(l.Build) >= countedDigits {
		d.EngineVersion.Spelling = "b" + l.Build
	}
}

func (l *Log) readDevice(line string, number int) {
	if !text.Contains(line, "device") && !text.HasAny(line, []string{"ggml_", ":gpu:", "Vulkan"}) {
		return
	}
	if l.startups == nil {
		l.startups = map[string]startup{}
	}
	if m := foundLine.FindStringSubmatch(line); m != nil {
		l.runtime = m[1]
	}
	if m := failedLine.FindStringSubmatch(line); m != nil {
		l.startups[family(names.Backend(m[1]+m[2]+m[3]))] = startup{failure: &initFailure{line: number, text: format.WithoutPlaces(m[0])}}
	} else if m := cudaLine.FindStringSubmatch(line); m != nil {
		if strings.HasPrefix(m[3], "gfx") {
			l.runtime = cmp.Or(l.runtime, "ROCm")
		}
		l.add("CUDA", m[1], device{name: m[2], idle: smallAPU.MatchString(m[3]) || processorName.MatchString(m[2])})
	} else if m := vulkanLine.FindStringSubmatch(line); m != nil {
		l.add("Vulkan", m[1]+m[2], device{name: m[3], integrated: m[4] == "1", driver: driverIn(m[3])})
	} else if m := syclLine.FindStringSubmatch(line); m != nil {
		l.add("SYCL", m[1], device{name: m[2]})
	} else if m := metalLine.FindStringSubmatch(line); m != nil {
		l.add("Metal", "0", device{name: m[1]})
	}
}

// family returns the backend under which another's devices are logged.
func family(backend string) string {
	if backend == "ROCm" || backend == "MUSA" {
		return "CUDA"
	}
	return backend
}

// add lists a card. Index 0 starts the list again, as a later start of the program does.
func (l *Log) add(backend, index string, d device) {
	if cards := l.startups[backend].cards; index == "0" {
		l.startups[backend] = startup{cards: []device{d}}
	} else if len(cards) < maxDevices {
		l.startups[backend] = startup{cards: append(cards, d)}
	}
}

// backends returns the GPU backends that the log mentions.
func (l *Log) backends() []string {
	return slices.DeleteFunc([]string{cmp.Or(l.runtime, "CUDA"), "Metal", "SYCL", "Vulkan"}, func(backend string) bool {
		return !lo.HasKey(l.startups, family(backend))
	})
}

// reportFallback says why a run of a GPU build is the CPU's: once for the file,
// and in a note of each run.
func (f *initFailure) reportFallback(d *format.Draft, backend string) {
	why := backend + " found no GPU, so llama.cpp ran on the CPU"
	d.Notes = append(d.Notes, why+".")
	// A rule for a whole folder may name the GPU again, which the audit sees only afterwards.
	d.Doubts = append(d.Doubts, format.Doubt{
		Reason: why + ", but a path rule or sidecar credits the run to a GPU",
		Covers: func(m *schema.Metric) bool { return schema.Define(m.Name).Timed },
		Unless: func(r *schema.Run) bool {
			return r.Accelerator.Value == schema.NoAccelerator && r.Backend.Value == "CPU"
		},
	})
	if !f.reported {
		f.reported = true
		d.From.ReportLine(schema.RuleInconsistent, schema.Warning, f.line, why+", although the results name "+backend+": "+f.text,
			"Fix the driver or the container, and measure again. The figures count as the CPU's.").Fields = []string{schema.FieldAccelerator, schema.FieldBackend}
	}
}

// cards returns the devices of the first of these backends that listed any.
func (l *Log) cards(backends []string) []device {
	first, _ := lo.Find(backends, func(backend string) bool { return l.startups[family(backend)].cards != nil })
	return l.startups[family(first)].cards
}
