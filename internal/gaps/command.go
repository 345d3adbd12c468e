package gaps

import (
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/schema"
)

// ExampleURL stands in commands for the address of the user's server.
const ExampleURL = "http://localhost:8080"

// The lengths that are measured where nobody names any.
const (
	DefaultInputTokens  = 512
	DefaultOutputTokens = 128
)

// Command returns the shell command that measures a run again, or "" for a run
// that is not text generation. It spells out default lengths where the run's are
// unknown. It names the hardware, as only a run on that machine closes the gap.
func Command(run *schema.Run) string {
	if run.Workload.Task != schema.TextGeneration {
		return ""
	}
	flags := ""
	if named(run.Hardware) {
		flags += " --hardware " + plain.ShellQuote(run.Hardware.Value)
	}
	input, output := lengths(run)
	if input == nil {
		flags += " --input-tokens " + strconv.Itoa(DefaultInputTokens)
	}
	if output == nil {
		flags += " --output-tokens " + strconv.Itoa(DefaultOutputTokens)
	}
	return remeasure(run, flags)
}

// remeasure takes flags that each start with a space.
func remeasure(run *schema.Run, flags string) string {
	flags = " --url " + ExampleURL + flags
	if strings.HasPrefix(run.ID, "-") {
		return "benchbook remeasure" + flags + " -- " + plain.ShellQuote(run.ID)
	}
	return "benchbook remeasure " + plain.ShellQuote(run.ID) + flags
}
