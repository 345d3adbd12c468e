package llamabench

import (
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/grid"
	"github.com/benchbook/benchbook/ingest/internal/text"
)

// A log is what the lines around one table say. A table takes nothing from the
// lines of another, which may be from another machine.
type log struct {
	// devices holds the cards by backend, in the order of their indexes.
	devices map[string][]device
	// commit and build come from the footer.
	commit, build string
	// modelFile is the only model of the command directly above the table.
	modelFile string
	// runtime is "CUDA" or "ROCm", which print their devices alike.
	runtime string
}

type device struct {
	name       string
	integrated bool
}

// maxDevices bounds the cards of one backend.
const maxDevices = 256

var (
	foundLine  = regexp.MustCompile(`(?i)found \d+ (CUDA|ROCm|MUSA) devices`)
	cudaLine   = regexp.MustCompile(`\bDevice (\d+): ([^,]+), (compute capability|gfx)`)
	vulkanLine = regexp.MustCompile(`(?:ggml_vulkan: (\d+) =|^Vulkan(\d+):) ([^|]+?) *(?:\| uma: (\d)|$)`)
	syclLine   = regexp.MustCompile(`^\| *(\d+)\| *\[\w+:gpu:\d+\]\| *([^|]+)\|`)
	metalLine  = regexp.MustCompile(`ggml_metal\w*: (?:GPU name: +|picking default device: )(?:MTL\d+ \()?([A-Z][a-zA-Z]+ [^()]+)`)
	footerLine = regexp.MustCompile(`(?i)\bbuild: ([0-9a-f]+|unknown) \((\d+)\)`)
	command    = regexp.MustCompile(`llama-bench(?:\.exe)?["']? `)
	modelFlag  = regexp.MustCompile(`\s(?:-m|--model|-hf)[ =](?:"([^"]+)"|'([^']+)'|(\S+))`)
)

// readLogs returns the log of each table.
func readLogs(content []byte, tables []*grid.Table) []*log {
	if len(tables) == 0 {
		return nil
	}
	logs := make([]*log, len(tables)+1)
	for i := range logs {
		logs[i] = new(log)
	}
	at := 0
	for lines := text.NewScanner(content); lines.Scan(); {
		for at < len(tables) && lines.Number > lastLine(tables[at]) {
			at++
		}
		line := strings.TrimSpace(lines.Line)
		if len(line) > 4096 {
			continue
		}
		if at > 0 && logs[at-1].commit == "" && text.Contains(line, "build: ") && (at == len(tables) || lines.Number < tables[at].Header.Line) {
			if m := footerLine.FindStringSubmatch(line); m != nil {
				logs[at-1].commit, logs[at-1].build = m[1], m[2]
			}
		}
		logs[at].readDevice(line)
		if at < len(tables) && lines.Number < tables[at].Header.Line {
			logs[at].readCommand(line)
		}
	}
	return logs
}

func lastLine(t *grid.Table) int {
	if len(t.Rows) == 0 {
		return t.Header.Line
	}
	return t.Rows[len(t.Rows)-1].Line
}

func (l *log) readCommand(line string) {
	switch {
	case line == "" || strings.HasPrefix(line, "```"):
		l.modelFile = ""
	case strings.Contains(line, "llama-bench") && command.MatchString(line):
		l.modelFile = ""
		if all := modelFlag.FindAllStringSubmatch(line, 2); len(all) == 1 {
			if file := all[0][1] + all[0][2] + all[0][3]; !strings.ContainsAny(file, ",$%*`") {
				l.modelFile = file
			}
		}
	}
}

func (l *log) readDevice(line string) {
	if !text.Contains(line, "device") && !strings.Contains(line, "ggml_") && !strings.Contains(line, ":gpu:") && !strings.HasPrefix(line, "Vulkan") {
		return
	}
	if m := foundLine.FindStringSubmatch(line); m != nil {
		l.runtime = m[1]
	} else if m := cudaLine.FindStringSubmatch(line); m != nil {
		if l.runtime == "" && m[3] == "gfx" {
			l.runtime = "ROCm"
		}
		l.add("CUDA", m[1], device{name: m[2]})
	} else if m := vulkanLine.FindStringSubmatch(line); m != nil {
		l.add("Vulkan", m[1]+m[2], device{m[3], m[4] == "1"})
	} else if m := syclLine.FindStringSubmatch(line); m != nil {
		l.add("SYCL", m[1], device{name: m[2]})
	} else if m := metalLine.FindStringSubmatch(line); m != nil {
		l.add("Metal", "0", device{name: m[1]})
	}
}

// add lists a card. Index 0 starts the list again, as a later start of the program does.
func (l *log) add(backend, index string, d device) {
	if l.devices == nil {
		l.devices = map[string][]device{}
	}
	if index == "0" {
		l.devices[backend] = nil
	}
	if len(l.devices[backend]) < maxDevices {
		l.devices[backend] = append(l.devices[backend], d)
	}
}

// cards returns the devices of the first of these backends that listed any.
func (l *log) cards(backends []string) []device {
	if l == nil {
		return nil
	}
	for _, backend := range backends {
		if backend == "ROCm" || backend == "MUSA" {
			backend = "CUDA"
		}
		if list := l.devices[backend]; list != nil {
			return list
		}
	}
	return nil
}
