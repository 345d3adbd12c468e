package format

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/internal/text"
	"github.com/benchbook/benchbook/schema"
)

// A Crash is what the lines of a log say about a program's failure. Its zero
// value is no failure.
type Crash struct {
	schema.Failure
	// Line is the line that Text was taken from.
	Line int
	// vague marks a line that shows a failure, but says nothing of its cause.
	vague bool
}

var (
	// fatalLine matches what programs print as they give up. Prose about errors does not fit.
	fatalLine = regexp.MustCompile(`^(?:main|llama_bench|llama-bench|test_prompt|test_gen): (?:error|failed)|^(?:[Ee]rror|FATAL|fatal|panic): |` +
		`^(?:\w+\.)*\w*(?:Error|Exception): |^what\(\): |\b(?:CUDA|ROCm|HIP|MUSA|SYCL) error\b|GGML_ASSERT\(.*\) failed$|^GGML_ASSERT: |` +
		`^\S+\.(?:cpp|cu|c|m):\d+: \S|cudaMalloc failed|[Ff]ailed to allocate (?:a |\S+ )?buffer|unable to allocate \S+ buffer|ErrorOutOf\w+Memory|` +
		`kIOGPUCommandBufferCallbackError|error loading model|aborting with error|^Memory access fault|^HW Exception|^Failed to connect to \S+$`)
	vagueLine = regexp.MustCompile(`^Traceback \(most recent call last\)|^terminate called|ggml_print_backtrace|^KeyboardInterrupt|^\^C|` +
		`^(?:\S+: (?:line \d+: +)?(?:\d+ +)?)?(?:Killed|[Kk]illed |Aborted|Terminated|[Ss]egmentation fault|Bus error|Illegal instruction)(?:$| *\(| +\S*[/-])|` +
		`failed \(exit(?: code)? \d+\)|exited with (?:code|status) [1-9]`)
	// logPrefix is the process, and the level, time and source of an error, as vLLM and PyTorch put them before a line.
	logPrefix = regexp.MustCompile(`^(?:\([\w-]+ pid=\d+\) +)*(?:\[rank\d+\]: +)?(?:(?:ERROR|CRITICAL) [\d-]+ [\d:]+ \[?[\w./]+:\d+\] +)?`)
	// alarmWords holds a part of everything that the two patterns match.
	alarmWords = []string{"rror", "ailed", "xception", "FATAL", "fatal", "panic", "what()", "GGML_ASSERT", ".cpp:", ".cu:", ".c:", ".m:", "unable", " fault",
		"Traceback", "backtrace", "erminate", "Interrupt", "^C", "illed", "Aborted", "Illegal", "exited"}

	folders = regexp.MustCompile(`(^|[\s'"=(,;])(?:[A-Za-z]:|~[\w.-]*|\.{1,2}|\\)?(?:[\\/][^\\/'"\s,;]+(?: [A-Z][^\\/'"\s,;]*)?)*[\\/]([^\\/'"\s,;]+)[\\/]?`)
)

// WithoutPlaces removes network addresses from a text, and cuts each absolute
// path down to its last part.
func WithoutPlaces(text string) string {
	return secret.ScrubAddresses(folders.ReplaceAllString(secret.ScrubHomes(text), "$1$2"))
}

// Read takes in one line, and keeps it if it tells more than those before it.
func (c *Crash) Read(line string, number int) {
	if line = strings.TrimSpace(line); line == "" || len(line) > 2000 || line[0] == '|' || line[0] == '{' {
		return
	}
	// Most lines have none of these, and the patterns are slow on long logs.
	if !text.HasAny(line, alarmWords) {
		return
	}
	line = line[len(logPrefix.FindString(line)):]
	found := Crash{Line: number}
	if !fatalLine.MatchString(line) {
		if found.vague = true; !vagueLine.MatchString(line) {
			return
		}
	}
	if found.Failure = schema.ParseFailure(line); found.weight() > c.weight() {
		found.Text = CrashText(line)
		if strings.Contains(line, "ggml_print_backtrace") {
			found.Text = "aborted with a backtrace"
		}
		*c = found
	}
}

// weight prefers a cause to its consequences, and a message to a mere sign of failure.
func (c *Crash) weight() int {
	weight := map[schema.FailureCause]int{schema.OtherFailure: 2, schema.LoadFailed: 4, schema.DeviceLost: 6, schema.OutOfMemory: 8}[c.Cause]
	if c.vague {
		return weight - 1
	}
	return weight
}

// words gives the cause, and quotes the log.
func (c *Crash) words() string {
	if c.Cause == schema.OtherFailure {
		return strconv.Quote(c.Text)
	}
	return c.String() + " (" + strconv.Quote(c.Text) + ")"
}

// Crashed drafts the failed run of a benchmark that started on a line and gave no
// result. Its key is "failed" and that line, so that no other run's number moves.
func (o *Output) Crashed(start int, c Crash) *Draft {
	d := o.draft("failed-"+strconv.Itoa(start), tree.NewNull(cmp.Or(c.Line, start)))
	d.Status = schema.Failed
	if c.Line == 0 {
		d.Failure = schema.Failure{Cause: schema.OtherFailure, Text: "the log ends before its first result"}
		d.Failures = []string{d.Failure.Text}
		return d
	}
	d.Failure, d.Failures = c.Failure, []string{"the benchmark failed before its first result: " + c.words()}
	return d
}

// ReportAborted reports a benchmark that failed after some whole results.
func (o *Output) ReportAborted(c Crash) {
	o.ReportLine(schema.RuleIncomplete, schema.Warning, c.Line,
		"the benchmark stopped early: "+c.words()+"; the results before that were read", "Find the cause, and measure the missing tests again.")
}

var (
	// aboutOthers matches an error that may name a host or a user by a bare word.
	aboutOthers = regexp.MustCompile(`(?i)connect|resolv|lookup|reach|\b(dns|ssh|rpc|nccl|socket|peer|route|proxy|host ?name|node|server|worker|` +
		`user|login|account|timed out|refused)\b|\bhost\b(?: ?[^ mb]|$)|\b(?:on|at|from) (?-i:[a-z][\w-]*\d)|\w@\w`)
	// errorWords are the words that such an error keeps, beside numbers and the names of exceptions.
	errorWords = regexp.MustCompile(`^(\d{1,5}|\w*(error|exception)|` + strings.Join(strings.Fields(`a an and are as at be been but by for from has in
		is it no not of on or the this to was while with can cannot could did make please sure address authentication before broken call closed code
		connect connected connecting connection crashed denied device died dns errno exceeded exit exited failed failure fatal found host hostname http
		initial internal invalid killed known load login lookup lost main malformed max memory model name nccl node out peer permission pipe port process proxy
		reach ready refused remote request reset resolution resolve respond responding response retries returned route rpc run server service socket ssh start
		started status stopped such test timed timeout unable unavailable unexpectedly unknown unreachable url user worker`), "|") + `)$`)
	errorWord = regexp.MustCompile(`[\pL\pN…][\pL\pN_.@…/-]*[\pL\pN]|[\pL\pN…]`)
	omissions = regexp.MustCompile(`…(?:[^\pL\pN]*…)+`)
)

// CrashText returns an error's words as one short line that is fit to publish. No pattern
// tells a bare host name from a word, so an error about others keeps only the usual words.
func CrashText(message string) string {
	text := strings.Join(strings.Fields(WithoutPlaces(message)), " ")
	if aboutOthers.MatchString(text) {
		text = errorWord.ReplaceAllStringFunc(text, func(word string) string {
			switch last := word[strings.LastIndexByte(word, '.')+1:]; {
			case last != word && (last == "cpp" || last == "cu"):
				return word
			case errorWords.MatchString(strings.ToLower(last)):
				return last
			}
			return "…"
		})
	}
	return plain.Shorten(omissions.ReplaceAllString(text, "…"), 200)
}
