package names

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

// A Column is what the header of a column, or a key in JSON, says beyond doubt.
type Column struct {
	// Key is its words in lower case, joined by underscores. Base is what is left of them
	// without a statistic and a unit of time or of speed.
	Key, Base, Stat, Unit string
	// Fact is the field that it names. Vague marks a header under which any kind of name may stand.
	Fact  string
	Vague bool
	// Rate marks any speed, and Tokens one in tokens. Speed is the metric that Base names if it is one.
	Rate, Tokens bool
	Speed        string
	// Time is the metric of a time, or WholeTime.
	Time string
	// Count is InputCount, OutputCount, RequestCount or LoadCount. Total marks the tokens of all requests.
	Count string
	Total bool
	// Power is the metric of a power, or "power" if it does not say whose.
	Power string
	// Outcome marks whether a request succeeded, and Phase a column that may mark it as a WarmUp.
	Outcome, Phase bool
	// Derived marks a figure that is made of others, or is no measurement.
	Derived bool
}

// The kinds of Column.Count.
const (
	InputCount   = "input"
	OutputCount  = "output"
	RequestCount = "requests"
	LoadCount    = "load"
)

// WholeTime is that of a request or of a whole test, which its name does not tell.
const WholeTime = "whole"

// PerSecond has the units of time.
var PerSecond = map[string]float64{"s": 1, "sec": 1, "secs": 1, "seconds": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}

// byName indexes lists of names by what each stands for.
func byName[T comparable](lists map[T]string) map[string]T {
	index := map[string]T{}
	for meaning, list := range lists {
		for name := range strings.FieldsSeq(list) {
			index[name] = meaning
		}
	}
	return index
}

// WarmUp is the status of a request that is not timed.
const WarmUp = "warmup"

// StatusWords has the status that each single word stands for.
var StatusWords = byName(map[schema.Status]string{
	schema.Complete: "ok okay success successful succeeded pass passed done complete completed finished true yes y good valid " +
		"measure measured verified confirmed stable works working",
	schema.Failed:   "fail fails failed failure error errors err oom crash crashed crashes timeout killed segfault hang hung dnf",
	schema.Partial:  "partial incomplete cancelled canceled aborted interrupted stopped truncated",
	schema.Probe:    "probe smoke diagnostic " + WarmUp,
	schema.Reported: "reported",
})

var (
	factNames = byName(map[string]string{
		schema.FieldHardware:      "hardware system machine chip rig computer hardware_name system_name machine_name",
		schema.FieldAccelerator:   "accelerator gpu gpus card gpu_name gpu_model gpu_type graphics_card",
		schema.FieldModel:         "model llm model_id model_name model_path model_file model_tag",
		schema.FieldQuant:         "quant quantization quantisation precision dtype",
		schema.FieldEngine:        "engine runtime framework inference_engine engine_name",
		schema.FieldEngineVersion: "engine_version",
		schema.FieldBackend:       "backend",
		schema.FieldDate:          "date timestamp created_at",
		schema.FieldSuite:         "suite scenario regime workload prompt_type",
		schema.FieldInputTokens:   "input_tokens input_len input_length prompt_tokens prompt_len prompt_length n_prompt isl",
		schema.FieldOutputTokens: "output_tokens output_len output_length n_gen osl gen_tokens generated_tokens completion_tokens " +
			"tokens_per_request",
		schema.FieldDepth:       "depth n_depth",
		schema.FieldConcurrency: "concurrency users clients max_concurrency concurrent_requests concurrent_users num_users",
		schema.FieldRate:        "request_rate",
	})
	vagueNames = strings.Fields("name config configuration setup variant format fmt tool server backend device method mode")
	speedNames = byName(map[string]string{
		schema.DecodeTPS:      "decode decoding tg gen generation eval text_generation token_generation predicted",
		schema.PrefillTPS:     "prefill pp prompt prompt_eval prompt_processing",
		schema.TotalOutputTPS: "total_output aggregate_output output_aggregate",
		schema.TotalTokenTPS:  "total_token",
	})
	timeNames = byName(map[string]string{
		schema.TTFT:        "ttft time_to_first_token first_token first_token_latency",
		schema.TPOT:        "tpot time_per_output_token",
		schema.E2E:         "e2e e2el e2e_latency end_to_end_latency request_latency",
		schema.PrefillTime: "prefill prefill_time prompt_time prompt_eval prompt_eval_time prompt_eval_duration",
		schema.DecodeTime:  "decode decode_time gen_time generation_time eval eval_time eval_duration",
		WholeTime: "latency total_latency time total_time wall wall_time duration total_duration elapsed elapsed_time batch_wall " +
			"request_wall",
	})
	powerNames = byName(map[string]string{
		schema.Power:       "gpu_power gpu_watts gpu_power_w gpu_power_draw",
		schema.SystemPower: "system_power wall_power wall_watts system_watts wall_power_w",
		"power":            "power watts power_draw power_draw_w",
	})
	statNames = byName(map[string]string{
		schema.StatMean: "mean avg average", schema.StatMedian: "median p50", schema.StatMin: "min", schema.StatMax: "max peak",
		"p75": "p75", "p90": "p90", "p95": "p95", "p99": "p99",
	})
	countNames = namePatterns(
		InputCount, `^(total_|num_|n_)?((input|prompt)(_eval)?(_(tokens|len|length|count|n))?|isl|tokens_(in|evaluated))$`,
		OutputCount, `^(total_|num_|n_)?((output|completion|gen|generated|eval|predicted)_(tokens|len|length|count|n)|`+
			`gen|osl|tokens(_(out|generated|predicted|per_request))?)$`,
		RequestCount, `^(total_|num_|n_|successful_)?(requests|prompts|completed)$`,
	)
	loadName = regexp.MustCompile(`^(n_|num_|max_)?(concurren\w+|users|clients|streams|parallel|batch_size|batch|bs|c|npl?|` +
		`(parallel_)?slots|request_rate|qps)$`)

	tokenRate = keyWords(tokensPerSecond + `|per_second$`)
	anyRate   = keyWords(`throughput|speed|rate`)
	derived   = keyWords(derivedWords + `|min|max|range|stats|target|(requests?|queries|samples|steps|images)_(throughput|per_second)`)

	// anyFigure is wider than the names that Header is sure of.
	anyFigure = keyWords(tokensPerSecond + `|ts|throughput|speed|(pp|tg)_?\d+|itl|e2el?|` +
		`.*(ttft|first_token|tpot|per_output_token|latency|total_time).*`)
	normalised = keyWords(derivedWords + `|norm|per_gpu`)

	// Test matches one of llama-bench's, such as pp512, with groups for its kind, a separator, its length and a unit.
	Test = regexp.MustCompile(`(?i)^(pp|tg)([ _]?)(\d+)([ _]*\(?(?:t[/_]s|tok[/_]s|tps)\)?)?$`)
	// Training finds what is measured of training and not of inference.
	Training = NewVocabulary(`train[a-z]*|fine[-_ ]?tun[a-z]*|lora|loss|epochs?|backward|mfu`)
	// Loads finds several requests at once.
	Loads = NewVocabulary(`(?:c|bs|np|batch|batch[_ ]size|concurrency)[-_= ]*(?:[2-9]|\d\d+)|` +
		`(?:[2-9]|\d\d+)[-_ ]?(?:users?|concurrent|parallel|streams?|clients?)|batched|concurrent`)
)

// Words of keys. The derived ones mark a figure that is made of others, or is no measurement.
const (
	tokensPerSecond = `tps|t_s|tk_s|tok(en)?s?_(per_)?s(ec|econd)?|eval_rate`
	derivedWords    = `std|stddev|stdev|sd|cv|var|variance|stderr|ci_?9\d|iqr|spread|speedup|gain|ratio|delta|diff|change|pct|vs|` +
		`per_(watt|w|dollar)|theoretical|expected|ceiling|gbps|gb_s|mb_s`
)

func keyWords(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`(^|_)(` + alternatives + `)(_|$)`)
}

// MayBeFigure reports whether a folded header may be that of a speed or a time, so that its column must not go unread in silence.
var MayBeFigure = Memo(func(key string) bool {
	return len(key) < 60 && anyFigure.MatchString(key) && !normalised.MatchString(key)
})

// Header reads the header of a column.
var Header = Memo(func(header string) Column {
	key := secret.KeyWords(bounded(header))
	c := Column{Key: key, Fact: factNames[key], Derived: derived.MatchString(key)}
	c.Vague = slices.Contains(vagueNames, key) || strings.HasSuffix(key, "_mode")
	c.Outcome, c.Phase = key == "success" || key == "ok", key == "phase"
	c.Tokens = tokenRate.MatchString(key) || Test.MatchString(key)
	c.Rate = c.Tokens || anyRate.MatchString(key)
	var words []string
	bare := anyRate.ReplaceAllString(tokenRate.ReplaceAllString(strings.Replace(key, "eval_rate", "eval", 1), "_"), "_")
	for word := range strings.FieldsFuncSeq(bare, func(r rune) bool { return r == '_' }) {
		switch {
		case statNames[word] != "":
			c.Stat = cmp.Or(c.Stat, statNames[word])
		case PerSecond[word] > 0:
			c.Unit = word
		default:
			words = append(words, word)
		}
	}
	c.Base = strings.Join(words, "_")
	if c.Speed = speedNames[c.Base]; strings.HasPrefix(key, "output_throughput") || strings.HasPrefix(key, "output_token_throughput") {
		c.Speed = schema.TotalOutputTPS // vLLM's name for it.
	}
	if loadName.MatchString(key) {
		c.Count = LoadCount
	} else if !c.Rate {
		c.Time, c.Power = timeNames[c.Base], powerNames[c.Base]
		c.Count, _ = first(countNames, c.Base)
	}
	c.Total = c.Count == OutputCount && strings.HasPrefix(c.Base, "total_")
	return c
})

// Pointer reads the last key of a JSON Pointer. The key before it counts too where the last one is only a
// statistic, a unit, a name or an id, and where it sets a draft model apart.
func Pointer(pointer string) Column {
	keys := strings.Split(pointer, "/")
	last := Header(keys[len(keys)-1])
	if len(keys) > 1 && (last.Base == "" || last.Key == "name" || last.Key == "id" || strings.Contains(keys[len(keys)-2], "draft")) {
		return Header(keys[len(keys)-2] + "_" + last.Key)
	}
	return last
}

// Figure reports whether the name is that of a speed or a time.
func (c Column) Figure() bool { return len(c.Key) <= 80 && (c.Rate || c.Time != "") }

// FieldOf returns the field that all the texts are well-known names of, or "".
func FieldOf(texts []string) string {
	if len(texts) == 0 || slices.ContainsFunc(texts, func(text string) bool { return fieldOf(text) != fieldOf(texts[0]) }) {
		return ""
	}
	return fieldOf(texts[0])
}

var fieldOf = Memo(func(text string) string {
	const longestEngine = 24 // With a few words for its build or its setup.
	switch engines := Engines.Find(text); {
	case engines != nil && engines[0][0] == 0 && len(text) <= longestEngine:
		return schema.FieldEngine
	case Quants.Is(text):
		return schema.FieldQuant
	case Backends.Is(strings.ReplaceAll(text, " ", "-")):
		return schema.FieldBackend
	case Models.Is(strings.ReplaceAll(Model(text).Name, " ", "-")), Size(text).Parameters > 0 && Model(text).Generic:
		return schema.FieldModel
	case IsCard(GPU(text)):
		return schema.FieldAccelerator
	}
	return ""
})
