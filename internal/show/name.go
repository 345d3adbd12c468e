package show

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/compare"
	"github.com/benchbook/benchbook/schema"
)

// Join puts sep between the parts that are not empty.
func Join[T ~string](sep T, parts ...T) T {
	kept := make([]string, 0, 16)
	for _, p := range parts {
		if p != "" {
			kept = append(kept, string(p))
		}
	}
	return T(strings.Join(kept, string(sep)))
}

// List joins words as "a, b and c".
func List[T ~string](words []T) T {
	if n := len(words); n > 1 {
		return Join(", ", words[:n-1]...) + " and " + words[n-1]
	}
	return Join("", words...)
}

// Short cuts the middle out of a text of more than limit characters, which must
// be 20 or more. A checksum keeps apart texts that differ only in what was cut.
func Short(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	runes := []rune(s)
	if len(runes) <= limit {
		return s
	}
	tail := (limit - 7) / 3
	return fmt.Sprintf("%s…%s #%04x", string(runes[:limit-7-tail]), string(runes[len(runes)-tail:]), crc32.ChecksumIEEE([]byte(s))&0xffff)
}

// Hardware names a run's machine.
func Hardware(r *schema.Run) string { return cmp.Or(r.Hardware.String(), "unknown hardware") }

// Model names a run's model.
func Model(r *schema.Run) string { return cmp.Or(r.Model.String(), "unknown model") }

// Engine names a run's engine with its backend and version, as far as known.
func Engine(r *schema.Run) string {
	return Join(" ", r.Engine.Value, r.Backend.Value, r.EngineVersion.Value)
}

// Title says what a run measured, such as "Qwen3-8B Q4_K_M on Rig 2".
func Title(r *schema.Run) string {
	quant := r.Quant.Value
	if strings.HasSuffix(r.Model.String(), quant) {
		quant = ""
	}
	return Join(" ", Model(r), quant) + " on " + Hardware(r)
}

// Handle is a run's short name: its key, after its file's name if the key is a
// number. A label stands in for a key that is a hash.
func Handle(r *schema.Run) string {
	if len(r.Key) >= 16 && r.Label != "" && strings.Trim(r.Key, "0123456789abcdef-") == "" {
		return r.Label
	}
	if strings.Trim(r.Key, "0123456789") == "" {
		return r.ID[strings.LastIndexByte(strings.TrimSuffix(r.ID, "/"+r.Key), '/')+1:]
	}
	return r.Key
}

// Factor returns the label of a fact or setting, such as "repeat penalty".
func Factor(name string) string { return schema.SettingField(name).Label }

// Verdict formats the verdict on a pair's B, such as "1.18×, better".
func Verdict(p compare.Pair) string {
	switch p.Outcome {
	case "":
		return ""
	case compare.Incomparable:
		return "not comparable: " + p.Reason
	}
	return Gain(p) + ", " + Outcome(p.Outcome)
}

// Outcome puts an outcome in words.
func Outcome(o compare.Outcome) string {
	if o == compare.Noisy {
		return "too noisy to tell"
	}
	return string(o)
}

// The reasons that Absence gives.
const (
	NotApplicable = "not applicable"
	Failed        = "failed"
	NotRecorded   = "not recorded"
)

// Absence says why a run has no figure of a metric.
func Absence(r *schema.Run, metric string) string {
	switch {
	case !r.Workload.Applies(metric):
		return NotApplicable
	case r.Status == schema.Failed:
		return Failed
	}
	return NotRecorded
}

// longFraction matches a number with more decimals than anybody measured.
var longFraction = regexp.MustCompile(`^-?\d+\.\d{7,}$`)

// Detail writes a recorded value that is no figure. A float that a program printed in full is rounded as a figure is.
func Detail(value string) string {
	if x, err := strconv.ParseFloat(value, 64); err == nil && longFraction.MatchString(value) {
		return Number(x)
	}
	return value
}
