package names

import (
	"regexp"
	"strconv"

	"github.com/benchbook/benchbook/schema"
)

var (
	cpuOnly       = regexp.MustCompile(`(?i)^(cpu([ -]only\b.*)?|none|0 GPUs?)$`)
	cardCount     = regexp.MustCompile(`^(\d{1,3}) ?[×x] ?(\S.*)$`)
	vagueHardware = regexp.MustCompile(`(?i)^(\d+ × )?((AMD )?Radeon(\(TM\))? Graphics|Intel(\(R\))? (U?HD |Arc(\(TM\))? )?Graphics|GPU|CPU)$`)
)

// Hardware returns a machine's name, and whether many machines could have it.
func Hardware(spelling string) (name string, generic bool) {
	name = Clean(spelling)
	return name, vagueHardware.MatchString(name)
}

// Accelerator returns the name of what a run used, such as "2 × RTX 3090", and
// whether many devices could have it.
func Accelerator(spelling string) (name string, generic bool) {
	name = Clean(spelling)
	if cpuOnly.MatchString(name) {
		return schema.NoAccelerator, false
	}
	if m := cardCount.FindStringSubmatch(name); m != nil {
		name = m[1] + " × " + m[2]
	}
	return name, vagueHardware.MatchString(name)
}

// Cards returns how many devices an accelerator's name counts, if it says.
func Cards(accelerator string) (int, bool) {
	if accelerator == schema.NoAccelerator {
		return 0, true
	}
	if m := cardCount.FindStringSubmatch(accelerator); m != nil {
		n, err := strconv.Atoi(m[1])
		return n, err == nil
	}
	return 0, false
}
