package llamatimings

import (
	"regexp"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/format"
	"github.com/benchbook/benchbook/ingest/internal/tree"
)

// slots follows the tasks of a server, to tell which of them overlapped, and how
// much of each prompt came from cache.
type slots struct {
	tasks map[string]*task
	// timing is the task that the last line named.
	timing *task
}

// A task is the newest request of one slot.
type task struct {
	id           string
	busy, shared bool
	// launched marks a task that the log shows from its start.
	launched bool
	// cut marks a task whose context was shifted, or whose prompt was shortened.
	cut bool
	// counts takes what the task's lines say. Once timed marks that its timings began, it is their object.
	counts *tree.Node
	timed  bool
}

// maxSlots bounds the slots that are followed.
const maxSlots = 1024

var (
	taskLine    = regexp.MustCompile(`id +(\d+) \| task (\d+) \||id_slot"?[=:](\d+)[ ,]"?id_task"?[=:](\d+)`)
	promptLine  = format.Line("new prompt", `new prompt, .*(?:n_prompt_tokens|task\.n_tokens) = (?P<tokens_evaluated>\d+)`)
	releaseLine = format.Line("truncated", `(?:n_past|n_tokens)"? ?[=:] ?(?P<slot_tokens>\d+).*truncated"? ?[=:] ?(?:0|false)`)
	cutLine     = regexp.MustCompile(`truncated"? ?[=:] ?(?:1|true)|context shift|input truncated`)
)

func (s *slots) read(line string, number int) {
	m := taskLine.FindStringSubmatch(line)
	if m == nil || len(s.tasks) > maxSlots {
		return
	}
	slot, id := m[1]+m[3], m[2]+m[4]
	t := s.tasks[slot]
	if t == nil || t.id != id {
		if s.tasks == nil {
			s.tasks = map[string]*task{}
		}
		t = &task{id: id, counts: tree.NewObject(number)}
		s.tasks[slot] = t
	}
	if strings.Contains(line, "truncated") || strings.Contains(line, "shift") {
		t.cut = t.cut || cutLine.MatchString(line)
	}
	switch s.timing = t; {
	case strings.Contains(line, "processing task"):
		for _, other := range s.tasks {
			if other.busy && other != t {
				other.shared, t.shared = true, true
			}
		}
		t.busy, t.launched = true, true
	case strings.Contains(line, "stop processing"), strings.Contains(line, "slot released"):
		t.busy = false
		releaseLine.Put(t.counts, line, number)
	default:
		promptLine.Put(t.counts, line, number)
	}
}

// attach gives a request what is known of the task whose timings it is.
func (s *slots) attach(r *request) {
	t := s.timing
	if t == nil || t.timed {
		return
	}
	for _, count := range t.counts.Items() {
		r.row.Put(count.Key(), count)
	}
	t.counts, t.timed, t.busy, r.task = r.row, true, false, t
}
