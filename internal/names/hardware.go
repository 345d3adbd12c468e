package names

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/benchbook/benchbook/schema"
)

var (
	cpuOnly    = regexp.MustCompile(`(?i)^(cpu([ -]only\b.*)?|none|0 GPUs?)$`)
	countFirst = regexp.MustCompile(`^(\d{1,3}) ?(?:× ?|[xX] |x)(\S.*)$`)
	countLast  = regexp.MustCompile(`^(\S.*?) (?:[×*] ?|x)(\d)$`)
	vague      = regexp.MustCompile(`(?i)^((AMD )?Radeon( Graphics| GPU)?|AMD (Graphics|GPU)|Intel (U?HD |Arc |Iris |Iris Xe |Xe )?Graphics|` +
		`(NVIDIA )?(Graphics Device|GPU)|CPU|(AMD )?EPYC|(Intel )?Xeon|Apple Silicon)$`)

	trademark = regexp.MustCompile(`(?i)\((R|TM)\)|[®™]`)
	// driverNote is what Vulkan and ROCm add to a card's name.
	driverNote = regexp.MustCompile(`(?i) ?\(NVIDIA\)| ?\((RADV\b|NVK\b|LLVM\b|NVIDIA (proprietary|open|Corporation|driver)|AMD (proprietary|open-source)|Intel (open-source|Corporation)|MoltenVK|Mesa|` +
		`gfx\d|DG[12]|BMG|ACM|[ACKMRTW][A-Z]L\b|LNL|PTL|0x[0-9a-f]+)[^()]*\)`)
	vendor = regexp.MustCompile(`(?i)^(NVIDIA )?GeForce |^NVIDIA |^AMD (Radeon|Instinct)|^Intel (Arc)`)
	card   = regexp.MustCompile(`^([RG]TX|Radeon|Instinct|Arc|Tesla|Quadro|TITAN|Apple M\d|G?[ABHLV]\d{1,3}[A-Z]?\b|MI\d)`)
	// multipleCards matches a name that lists several cards in free text.
	multipleCards = regexp.MustCompile(`(?i)[+,/&×]| and |\b(x ?\d|\dx|dual|quad)\b`)
	cpuFiller     = regexp.MustCompile(`(?i)^\d+th Gen | (CPU )?@ ?[\d.]+ ?GHz| \w+-Cores?\b| Processor\b| CPU\b| (w/|with) .*Radeon.*`)
)

// Hardware returns a machine's name, and whether many machines could have it.
func Hardware(spelling string) (name string, generic bool) {
	name = Clean(spelling)
	return name, isVague(name)
}

// isVague reports whether no part of a name tells one product from another.
func isVague(name string) bool {
	for part := range strings.SplitSeq(strings.ReplaceAll(name, " + ", " · "), " · ") {
		if _, device := splitCount(part); !vague.MatchString(bare(device)) {
			return false
		}
	}
	return true
}

func bare(device string) string {
	return Clean(driverNote.ReplaceAllString(trademark.ReplaceAllString(device, " "), ""))
}

// GPU returns one card's name, the same whichever driver spelled it.
func GPU(spelling string) string {
	name := bare(bounded(spelling))
	if vague.MatchString(name) {
		return name
	}
	if name = vendor.ReplaceAllString(name, "$2$3"); strings.HasPrefix(name, "Radeon ") || strings.HasPrefix(name, "Arc ") {
		name = strings.TrimSuffix(name, " Graphics")
	}
	if strings.HasPrefix(name, "RX ") {
		return "Radeon " + name
	}
	return name
}

// CPU returns a processor's name without trademarks, clock and core count.
func CPU(spelling string) string {
	spelling = bounded(spelling)
	return Clean(cpuFiller.ReplaceAllString(Clean(trademark.ReplaceAllString(spelling, " ")), ""))
}

// splitCount splits "2 × RTX 3090" or "RTX 3090 x2". The count is "" if the name has none.
func splitCount(name string) (count, device string) {
	if m := countFirst.FindStringSubmatch(name); m != nil {
		return m[1], m[2]
	}
	if m := countLast.FindStringSubmatch(name); m != nil {
		return m[2], m[1]
	}
	return "", name
}

// Accelerator returns the name of what a run used, such as "2 × RTX 3090", and
// whether many devices could have it.
func Accelerator(spelling string) (name string, generic bool) {
	name = Clean(spelling)
	if cpuOnly.MatchString(name) {
		return schema.NoAccelerator, false
	}
	if card, _ := Card(name); card != "" && !strings.Contains(name, " ") && name != strings.ToUpper(name) {
		name = card
	}
	parts := strings.Split(name, " + ")
	for i, part := range parts {
		count, device := splitCount(part)
		if parts[i] = GPU(device); count != "" {
			parts[i] = count + " × " + parts[i]
		}
		generic = generic || vague.MatchString(bare(device))
	}
	return strings.Join(parts, " + "), generic
}

// IsCard reports whether a name is that of one card of a known family.
func IsCard(name string) bool { return card.MatchString(name) && !multipleCards.MatchString(name) }

// Devices splits a name that Accelerator returned, or an alias of one, by kind.
func Devices(accelerator string) (devices schema.Devices) {
	if accelerator == "" || accelerator == schema.NoAccelerator {
		return nil
	}
	for part := range strings.SplitSeq(accelerator, " + ") {
		count, kind, found := strings.Cut(part, " × ")
		n, err := strconv.Atoi(count)
		if !found || err != nil || n < 1 || n > 1e6 {
			kind, n = part, 0
		}
		devices = append(devices, schema.Device{Kind: kind, Count: n})
	}
	return devices
}

// Installed reads the GPUs of a machine's specification, unless they are listed
// in words that it cannot count.
func Installed(spec []schema.Detail) schema.Devices {
	for _, d := range spec {
		if strings.HasPrefix(d.Name, "GPU") && !strings.ContainsAny(d.Value, ",;") {
			if name, _ := Accelerator(d.Value); Devices(name).Count() > 0 {
				return Devices(name)
			}
		}
	}
	return nil
}

// Spell formats devices that all have a count, such as "2 × RTX 3090".
func Spell(devices schema.Devices) string {
	return strings.Join(lo.Map(devices, func(d schema.Device, _ int) string { return strconv.Itoa(d.Count) + " × " + d.Kind }), " + ")
}

// List spells a set of cards, such as "1 × RTX 3060 + 2 × RTX 3090", whatever
// their order.
func List(cards []string) string {
	return Tally(lo.Compact(lo.Map(cards, func(spelling string, _ int) string { return GPU(spelling) })))
}

// Tally is List for names that are to stay as they are spelled.
func Tally(cards []string) string {
	counts := lo.CountValues(cards)
	var devices schema.Devices
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		devices = append(devices, schema.Device{Kind: kind, Count: counts[kind]})
	}
	return Spell(devices)
}

// Machine names a machine after its processor and its cards, either of which
// may be unknown.
func Machine(cpu string, cards []string) string {
	cpu = CPU(cpu)
	gpus := strings.TrimPrefix(strings.ReplaceAll(List(cards), " + 1 × ", " + "), "1 × ")
	if cpu == "" || gpus == "" || cpu == gpus {
		return cmp.Or(cpu, gpus)
	}
	return cpu + " · " + gpus
}

// Cards returns how many devices an accelerator's name counts, if it says.
func Cards(accelerator string) (total int, ok bool) {
	total = Devices(accelerator).Count()
	return total, total > 0 || accelerator == schema.NoAccelerator
}
