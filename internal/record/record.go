// Package record is the result file that the runner writes, and the arithmetic
// that turns it into metrics. A record holds observations and no statistics, so
// the runner's summary and the archive's reader cannot disagree.
//
// A record holds no key, host name, home path, prompt or generated text.
package record

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Name is the format's name, and Version the mark that its files carry.
const (
	Name    = "benchbook-run"
	Version = Name + "/1"
)

// A Record is what one command measured.
type Record struct {
	Format string `json:"format"`
	// Benchbook is the version of the program that measured.
	Benchbook string `json:"benchbook,omitempty"`
	// Command is the command line, without addresses and folders.
	Command []string `json:"command"`
	// Seed decides the text of the prompts, but not their nonces.
	Seed  int64  `json:"seed"`
	Study *Study `json:"study,omitempty"`
	Runs  []*Run `json:"runs"`
}

// numberList matches an indented array of numbers. It cannot match inside a
// string, where a line break is always escaped.
var numberList = regexp.MustCompile(`\[\n[-+.,e\d\s]+\]`)

// Encode returns the record as indented JSON, with each list of numbers on one
// line.
func (r *Record) Encode() ([]byte, error) {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the record: %w", err)
	}
	data = numberList.ReplaceAllFunc(data, func(list []byte) []byte {
		return []byte(strings.Join(strings.Fields(string(list)), ""))
	})
	return append(data, '\n'), nil
}

// A Study ties together the arms of one plan, also across records.
type Study struct {
	ID       string `json:"id"`
	Title    string `json:"title,omitempty"`
	Baseline string `json:"baseline,omitempty"`
}

// A Run is one setup under one workload.
type Run struct {
	ID  string `json:"id"`
	Arm string `json:"arm,omitempty"`
	// Started is RFC 3339, in UTC.
	Started string `json:"started"`
	// Remeasures and Supersedes are ids of runs in the archive.
	Remeasures string   `json:"remeasures,omitempty"`
	Supersedes string   `json:"supersedes,omitempty"`
	Setup      Setup    `json:"setup"`
	Workload   Workload `json:"workload"`
	// Failure says why a server could not be measured at all.
	Failure string `json:"failure,omitempty"`
	// Missing gives the reason for each metric or setup fact that is absent.
	Missing map[string]string `json:"missing,omitempty"`
	Notes   []string          `json:"notes,omitempty"`
	Rounds  []Round           `json:"rounds"`
}

// The APIs that a workload can use.
const (
	Chat        = "chat"
	Completions = "completions"
)

// What the reader calls the parts of a workload that schema.Workload lacks.
const (
	SettingAPI         = "api"
	SettingTemperature = "temperature"
	SettingExtraBody   = "extra_body"
	SettingMaxTokens   = "max_tokens"
)

// Workload is what was asked of the server.
type Workload struct {
	API string `json:"api"`
	// InputTokens includes the chat template and leaves out Depth. It is 0 for a
	// suite, whose OutputTokens is only a cap.
	InputTokens  int `json:"input_tokens,omitzero"`
	OutputTokens int `json:"output_tokens"`
	Depth        int `json:"depth,omitzero"`
	// One of Concurrency and Rate is set.
	Concurrency int     `json:"concurrency,omitzero"`
	Rate        float64 `json:"rate,omitzero"`
	// Each of Repeats rounds has Warmup untimed requests, then Requests timed ones.
	Requests int `json:"requests"`
	Warmup   int `json:"warmup"`
	Repeats  int `json:"repeats"`
	// WarmupLimitS, if set, takes the place of Warmup: waves at the workload's load are
	// sent until two agree, and none starts after this time.
	WarmupLimitS float64 `json:"warmup_limit_s,omitzero"`

	WarmCache bool `json:"warm_cache,omitzero"`
	// Facts is the number of facts hidden in each prompt.
	Facts int `json:"facts,omitzero"`
	// SuiteSHA256 is the hash of the user's own suite.
	SuiteSHA256 string   `json:"suite_sha256,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
	// ExtraBody is a JSON object whose members were added to every request.
	ExtraBody string `json:"extra_body,omitempty"`
}

// A Round is one timed pass over a workload.
type Round struct {
	Started string `json:"started"`
	// Salt and the request's number decide each nonce.
	Salt string `json:"salt"`
	// LoadS is how long a plan's server took to become ready.
	LoadS  float64 `json:"load_s,omitzero"`
	Warmup Warmup  `json:"warmup,omitzero"`
	// Replaces says how an earlier attempt at this round, which is not kept, was not steady.
	Replaces string `json:"replaces,omitempty"`
	// Interrupted marks a round that the user cut short. It lacks the requests
	// that were in flight.
	Interrupted bool      `json:"interrupted,omitzero"`
	Telemetry   Telemetry `json:"telemetry,omitzero"`
	Requests    []Request `json:"requests"`
}

// A Warmup is the waves that were sent before a round.
type Warmup struct {
	Waves []Wave `json:"waves"`
	// Steady is set if the last two agreed.
	Steady bool `json:"steady"`
}

// A Wave is one untimed request of each user, or some seconds of a rate.
type Wave struct {
	Requests int `json:"requests"`
	// BusyS and OutputTokens are sums over the requests.
	BusyS        float64 `json:"busy_s"`
	OutputTokens int     `json:"output_tokens,omitzero"`
}

// Telemetry is what was sampled during a round.
type Telemetry struct {
	// QueueMax and RunningMax are peaks of the server's gauges.
	QueueMax   *float64 `json:"queue_max,omitempty"`
	RunningMax *float64 `json:"running_max,omitempty"`
	// Drafted, Accepted and DraftSteps are increases of the server's counters.
	Drafted    float64 `json:"drafted,omitzero"`
	Accepted   float64 `json:"accepted,omitzero"`
	DraftSteps float64 `json:"draft_steps,omitzero"`
	// AcceptRate, from 0 to 1, and AcceptLength are gauges, for a server that
	// has no such counters.
	AcceptRate   float64 `json:"accept_rate,omitzero"`
	AcceptLength float64 `json:"accept_length,omitzero"`
	KVTokens     float64 `json:"kv_tokens,omitzero"`

	HostMemoryGiB   float64  `json:"peak_host_memory_gib,omitzero"`
	GPUMemoryGiB    float64  `json:"peak_gpu_memory_gib,omitzero"`
	GPUTemperatureC *float64 `json:"peak_gpu_temperature_c,omitempty"`
	// GPUPowerW holds evenly spaced readings, summed over the GPUs in use.
	GPUPowerW []float64 `json:"gpu_power_w,omitempty"`
	// EarlyReadings counts the first of those, which cover time before the round.
	EarlyReadings int `json:"early_power_readings,omitzero"`
	// Throttled lists what held a GPU's clocks down in any reading.
	Throttled []string `json:"gpu_throttled,omitempty"`
}

// A Request is what the client saw of one request. A failed one has a Fault and
// no timings of its reply.
type Request struct {
	// Case is the id of a suite's prompt.
	Case string `json:"case,omitempty"`
	// StartS is when the request was sent, after the round began. At a fixed rate
	// it is when the request was due, and LateS how much later it was sent.
	StartS   float64 `json:"start_s"`
	LateS    float64 `json:"late_s,omitzero"`
	ConnectS float64 `json:"connect_s,omitzero"`
	// FirstS and LastS are the first and last token, and EndS the end of the
	// reply or its failure, all after StartS.
	FirstS float64 `json:"first_s,omitzero"`
	LastS  float64 `json:"last_s,omitzero"`
	EndS   float64 `json:"end_s"`

	// The counts are the server's. FirstTokens is how many tokens had been
	// generated at FirstS, where the server says so.
	InputTokens     *int `json:"input_tokens,omitempty"`
	OutputTokens    *int `json:"output_tokens,omitempty"`
	CachedTokens    *int `json:"cached_tokens,omitempty"`
	ReasoningTokens *int `json:"reasoning_tokens,omitempty"`
	FirstTokens     int  `json:"first_tokens,omitzero"`

	Finish string `json:"finish,omitempty"`
	// Looping marks a reply that ended by repeating itself.
	Looping bool           `json:"looping,omitzero"`
	Checks  *Checks        `json:"checks,omitempty"`
	Server  *ServerTimings `json:"server,omitempty"`
	Fault   *Fault         `json:"fault,omitempty"`
	// GapsUS holds the microseconds between chunks of generated text.
	GapsUS []int64 `json:"gaps_us,omitempty"`
}

// Checks counts the quality checks of one request. A failed request passes none.
type Checks struct {
	Passed int `json:"passed"`
	Total  int `json:"total"`
}

// ServerTimings is what the server itself measured of a request.
type ServerTimings struct {
	// PrefillTokens leaves out cached tokens.
	PrefillTokens int     `json:"prefill_tokens,omitzero"`
	PrefillS      float64 `json:"prefill_s,omitzero"`
	// DecodeS runs from the first of DecodeTokens to the last.
	DecodeTokens int     `json:"decode_tokens,omitzero"`
	DecodeS      float64 `json:"decode_s,omitzero"`
	Drafted      int     `json:"drafted,omitzero"`
	Accepted     int     `json:"accepted,omitzero"`
}

// A Fault is why a request failed. The server's own words are left out, since
// they can quote prompts, paths and keys.
type Fault struct {
	Kind string `json:"kind"`
	// Status is the HTTP status, where that was the fault.
	Status int `json:"status,omitzero"`
}
