package ingest

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/internal/flags"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A server is the command that started one, as a result's own file shows it.
type server struct {
	line    int
	engine  string
	command format.Command
	// composed marks a service of a Compose file, whose like services run side by side.
	composed bool
}

var (
	serverCommand = regexp.MustCompile(`\b(vllm)(?: serve|\.entrypoints\.openai\.api_server|-openai\S*) +\S|(sglang)(?:\.launch_server| serve) +\S|` +
		`(llama)-server(?:\.exe)?["']? +[-\\]`)
	// serverWords has a part of each command, as the expression is slow on long logs.
	serverWords = []string{"vllm serve", ".api_server", "vllm-openai", ".launch_server", "sglang serve", "llama-server"}
	serverImage = regexp.MustCompile(`^\s*image:.*(vllm|sglang|llama)`)
	engineNames = map[string]string{"vllm": "vLLM", "sglang": "SGLang", "llama": "llama.cpp"}
	// modelFlags name the model, and placeFlags where the server listens.
	modelFlags = []string{"--served-model-name", "--alias", "--model", "--model-path", "-m", "-hf", "serve"}
	placeFlags = []string{"--host", "--port"}
)

// applyServers gives each load test of a log or a report the flags of its server: the last
// that starts above it or, in a file that puts each after its result, those below it.
func applyServers(in *format.Input, out *format.Output) {
	if !slices.ContainsFunc(out.Drafts, timedByClient) || !slices.ContainsFunc([]string{"vllm", "sglang", "llama"}, in.Prints) {
		return
	}
	servers := serversIn(in.Text)
	if servers == nil {
		return
	}
	before := func(d *format.Draft) int {
		return sort.Search(len(servers), func(i int) bool { return servers[i].line > d.Source.Line })
	}
	from, to, below := 0, 0, before(out.Drafts[0]) == 0
	for i, d := range out.Drafts {
		switch {
		case below && i+1 < len(out.Drafts):
			from, to = before(d), before(out.Drafts[i+1])
		case below:
			from, to = before(d), len(servers)
		case before(d) > to:
			from, to = to, before(d)
		}
		if from < to && to-from <= mostServers && timedByClient(d) && d.Source.Format != "table" {
			describeServer(d, servers[from:to])
		}
	}
}

// mostServers bounds the commands that one result is checked against.
const mostServers = 64

func serversIn(content []byte) (servers []server) {
	image := ""
	for lines := text.NewScanner(content); lines.Scan(); {
		line, number := lines.Line, lines.Number
		if len(line) > format.LongestLine {
			continue
		}
		if strings.Contains(line, "image:") {
			if image = ""; serverImage.MatchString(line) {
				image = serverImage.FindStringSubmatch(line)[1]
			}
		} else if image != "" && strings.HasPrefix(strings.TrimSpace(line), "command:") {
			if s := (server{number, engineNames[image], composedCommand(&lines), true}); s.models() != nil && !slices.Contains(s.command, "bench") {
				servers = append(servers, s)
			}
		} else if text.HasAny(line, serverWords) {
			if m := serverCommand.FindStringSubmatch(line); m != nil {
				engine, command := engineNames[cmp.Or(m[1:]...)], format.ReadCommand(&lines, strings.Index(line, m[0]))
				if s := (server{number, engine, command, false}); s.models() != nil {
					servers = append(servers, s)
				}
			}
		}
	}
	return servers
}

// listMarks matches what makes a list of words in YAML.
var listMarks = regexp.MustCompile(`^(?:[>|]-?$|- |\[)|\]$|(["']),`)

// composedCommand reads the value of a key `command`: its line, and those that are indented further.
func composedCommand(lines *text.Scanner) format.Command {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
	depth := indent(lines.Line)
	_, value, _ := strings.Cut(lines.Line, ":")
	command := format.ParseCommand(listMarks.ReplaceAllString(strings.TrimSpace(value), "$1 "))
	for ahead := *lines; ahead.Scan() && indent(ahead.Line) > depth && len(command) < format.MaxWords; *lines = ahead {
		command = append(command, format.ParseCommand(listMarks.ReplaceAllString(strings.TrimSpace(ahead.Line), "$1 "))...)
	}
	return command
}

// models returns the names under which the command gives its model.
func (s *server) models() []string {
	return slices.DeleteFunc(s.command.Values(modelFlags...), func(name string) bool {
		return strings.HasPrefix(name, "-") || strings.HasPrefix(name, "vllm.") || strings.HasPrefix(name, "sglang.")
	})
}

// serves reports whether the server can be that of a run. A report may also show the command for another model.
func (s *server) serves(d *format.Draft) bool {
	return d.Model.Spelling == "" || slices.ContainsFunc(s.models(), func(name string) bool {
		return strings.ContainsAny(name, "$<{") || strings.EqualFold(path.Base(name), path.Base(d.Model.Spelling))
	})
}

// describeServer gives a run what its servers agree on, unless it has that already. Flags
// that have no setting are unknown keys.
func describeServer(d *format.Draft, servers []server) {
	servers = slices.DeleteFunc(slices.Clone(servers), func(s server) bool { return !s.serves(d) })
	if len(servers) == 0 || slices.ContainsFunc(servers, func(s server) bool { return s.engine != servers[0].engine }) {
		return
	}
	first, replicas := servers[0], 0
	d.ServerCommand = first.publishable()
	settings, others := flags.Settings(first.command), first.otherFlags()
	for _, s := range servers {
		if !slices.Equal(s.publishable().Words, d.ServerCommand.Words) {
			d.ServerCommand = schema.Command{}
		}
		own, ownOthers := flags.Settings(s.command), s.otherFlags()
		if s.composed && maps.Equal(own, settings) {
			replicas++
		}
		maps.DeleteFunc(settings, func(name, value string) bool { return own[name] != value })
		maps.DeleteFunc(others, func(name, value string) bool { return ownOthers[name] != value })
	}
	if replicas > 1 && replicas == len(servers) && settings[schema.SettingDataParallel] == "" {
		settings[schema.SettingDataParallel] = strconv.Itoa(replicas)
	}
	d.Engine.Spelling = cmp.Or(d.Engine.Spelling, first.engine)
	for name, value := range settings {
		if d.Setting(name) == "" {
			d.Set(name, value, schema.FromFile)
		}
	}
	for _, flag := range slices.Sorted(maps.Keys(others)) {
		d.Unknown(flag, others[flag])
	}
}

// entryPoints are the programs that the engines' container images start.
var entryPoints = map[string]string{"vLLM": "vllm serve", "SGLang": "sglang.launch_server", "llama.cpp": "llama-server"}

func (s *server) publishable() schema.Command {
	if c := flags.Publishable(s.command); c.Words != nil {
		return c
	}
	arguments := slices.DeleteFunc(slices.Clone(s.command), func(word string) bool {
		return word == "serve" || strings.HasPrefix(word, "vllm-openai")
	})
	return flags.Publishable(append(strings.Fields(entryPoints[s.engine]), arguments...))
}

func (s *server) otherFlags() map[string]string {
	others := map[string]string{}
	for flag, values := range s.command.Flags() {
		value := cmp.Or(strings.Join(values, " "), "on")
		if !flags.Known(flag) && !slices.Contains(modelFlags, flag) && !slices.Contains(placeFlags, flag) && !strings.Contains(value, "$") {
			others[flag] = value
		}
	}
	return others
}
