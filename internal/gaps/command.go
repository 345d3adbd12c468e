package gaps

import (
	"fmt"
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
// unknown. It never names the hardware, since it may be pasted on any machine.
func Command(run *schema.Run) string {
	if run.Workload.Task != schema.TextGeneration {
		return ""
	}
	flags := " --url " + ExampleURL
	input, output := lengths(run)
	if input == nil {
		flags += " --input-tokens " + strconv.Itoa(DefaultInputTokens)
	}
	if output == nil {
		flags += " --output-tokens " + strconv.Itoa(DefaultOutputTokens)
	}
	if strings.HasPrefix(run.ID, "-") {
		return "benchbook remeasure" + flags + " -- " + Quote(run.ID)
	}
	return "benchbook remeasure " + Quote(run.ID) + flags
}

// Quote returns s as one shell word that is safe to print. Only a word with
// control characters needs the $'…' form of bash, zsh and POSIX.1-2024.
func Quote(s string) string {
	if s != "" && !strings.ContainsFunc(s, special) {
		return s
	}
	if plain.Line(s) == s {
		return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
	}
	var b strings.Builder
	b.WriteString("$'")
	for _, c := range []byte(s) {
		if special(rune(c)) {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String() + "'"
}

func special(r rune) bool {
	letter := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !letter && !strings.ContainsRune("-_./:,+@", r)
}
