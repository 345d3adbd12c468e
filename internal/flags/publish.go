package flags

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/benchbook/benchbook/internal/secret"
	"github.com/benchbook/benchbook/schema"
)

var (
	// program matches the servers and benchmarks whose commands are kept. What stands before
	// one is a prompt or a wrapper.
	program = regexp.MustCompile(`^(llama-[a-z-]+|vllm|trtllm-(bench|serve)|aiperf|genai-perf|guidellm|mlx_lm(\.\w+)?|` +
		`(sglang|vllm)\.[\w.]+|(benchmark_\w+|bench_serving|token_benchmark_ray)\.py)$`)
	// serves matches the start of a server's command.
	serves = regexp.MustCompile(`^(python3 -m )?(\S*[-_.]server?|vllm serve|mlx_lm server)( |$)`)
	// operator matches a word that ends a command in a shell.
	operator = regexp.MustCompile(`^([|&;#]|\d?[<>])`)
	isFlag   = regexp.MustCompile(`^--?[a-zA-Z][\w.-]*(=|$)`)
	// local matches the flags that secret.PrivateKey does not, and that tell of a place or a person.
	local = regexp.MustCompile(`^-(u|hft|H|sys)$|port$|rpc|key|ssl|header|metadata|label|[-_]tag$|^--target$|[-_]dir$|` +
		`(log|output|result|save)[-_](file|filename|json|path)$`)
	// namesModel matches the flags that may name a repository, and the lack of a flag.
	namesModel = regexp.MustCompile(`^(-m|-md|-hf\w*)?$|model|tokenizer|processor|repo|dataset|alias`)
	// route matches an API's path, which is no folder.
	route     = regexp.MustCompile(`^/(v\d/[\w/]+|generate)$`)
	numbers   = regexp.MustCompile(`^[\d.,/]+$`)
	plainWord = regexp.MustCompile(`^[\w.,:/@+=*-]{1,160}$`)
	// unexpanded matches what a shell or a template had yet to fill in, and a gap in an example.
	unexpanded = regexp.MustCompile("[$`]|%\\w+%|\\{\\w+\\}|^\\.\\.\\.$")
	jsonString = regexp.MustCompile(`"[^"]*"`)
)

// Publishable returns a command as others may see and run it: from the program on, with no
// folders, and without the flags that hold an address, a credential or free text. Their
// defaults then apply. It has no words if the program is unknown, or a value was a variable.
func Publishable(words []string) schema.Command {
	start := slices.IndexFunc(words, func(word string) bool { return program.MatchString(programName(word)) })
	if start < 0 {
		return schema.Command{}
	}
	c := schema.Command{Words: launch(programName(words[start]))}
	words = words[start+1:]
	if end := slices.IndexFunc(words, operator.MatchString); end >= 0 {
		words = words[:end]
	}
	// A folder that ends in the served name, such as org/model, is a copy of that repository.
	served := maps.Collect(pairs(words))["--served-model-name"]
	for len(words) > 0 {
		flag, values, rest := nextFlag(words)
		kept := make([]string, len(values))
		for i, value := range values {
			if served != "" && strings.HasSuffix(value, "/"+served) {
				value = served
			}
			kept[i] = publishableValue(flag, value)
		}
		switch words = rest; {
		case !slices.Contains(kept, ""):
			c.Words = append(append(c.Words, strings.Fields(flag)...), kept...)
		case flag == "" || slices.Contains(modelFlags, flag) || !private(flag) && slices.ContainsFunc(values, unexpanded.MatchString):
			return schema.Command{}
		case !slices.Contains(c.Without, flag):
			c.Without = append(c.Without, flag)
		}
	}
	return c
}

// Serves reports whether a publishable command starts a server.
func Serves(c schema.Command) bool { return serves.MatchString(strings.Join(c.Words, " ")) }

func programName(word string) string { return strings.TrimSuffix(LastElement(word), ".exe") }

func launch(program string) []string {
	switch {
	case strings.HasSuffix(program, ".py"):
		return []string{"python3", program}
	case strings.Contains(program, "."):
		return []string{"python3", "-m", program}
	}
	return []string{program}
}

// nextFlag splits off the first flag with its values. The flag is "" for the words that
// stand before any.
func nextFlag(words []string) (flag string, values, rest []string) {
	if isFlag.MatchString(words[0]) {
		name, value, joined := strings.Cut(words[0], "=")
		if flag, words = name, words[1:]; joined {
			return flag, []string{value}, words
		}
	}
	end := slices.IndexFunc(words, isFlag.MatchString)
	if end < 0 {
		end = len(words)
	}
	return flag, words[:end], words[end:]
}

func private(flag string) bool { return local.MatchString(flag) || secret.PrivateKey(flag) }

// publishableValue returns what may be shown of a flag's value, or "" for nothing.
func publishableValue(flag, value string) string {
	switch o := byFlag[flag]; {
	case strings.Contains(value, secret.Blank), value == "URL", value == "HOST": // What the runner has blanked.
		return ""
	case unexpanded.MatchString(value) && (o == nil || o.form != overrides):
		return ""
	case route.MatchString(value):
		return value
	case private(flag), flag == "-p" && !numbers.MatchString(value): // Elsewhere than in a benchmark, -p is a prompt.
		return ""
	case object.MatchString(value):
		return publishableObject(value)
	case o != nil && o.form != nil && o.form.MatchString(value):
		return value
	}
	if key, _, assigns := strings.Cut(strings.Replace(value, ":", "=", 1), "="); assigns && secret.PrivateKey(key) {
		return ""
	}
	if strings.Contains(value, "://") || strings.Contains(value, "=") && strings.ContainsAny(value, `/\`) {
		return ""
	}
	if strings.HasPrefix(flag, "--dataset") && WithoutFolders(value) != value || flag == "--input-file" {
		return "dataset" + path.Ext(LastElement(value)) // The name of the owner's file may be private too.
	}
	items := strings.Split(value, ",")
	for i, item := range items {
		if strings.Count(item, "/") > 1 && !numbers.MatchString(item) {
			item = "./" + item // A repository has one slash, so this is a path.
		}
		items[i] = WithoutFolders(item)
	}
	value = strings.Join(items, ",")
	word := value
	if slices.Contains(fileTypes, path.Ext(value)) {
		word = strings.ReplaceAll(value, " ", "_")
	} else if !namesModel.MatchString(flag) && !numbers.MatchString(value) && !secret.PlainName(value) {
		return ""
	}
	if !plainWord.MatchString(word) || secret.ScrubAddresses(value) != value {
		return ""
	}
	return value
}

// publishableObject takes the folders from the strings of a JSON object.
func publishableObject(text string) string {
	whole := true
	text = jsonString.ReplaceAllStringFunc(text, func(quoted string) string {
		kept := publishableValue("", strings.Trim(quoted, `"`))
		whole = whole && kept != "" && !secret.PrivateKey(kept)
		return `"` + kept + `"`
	})
	if !whole || !jsontext.Value(text).IsValid() {
		return ""
	}
	return text
}

var (
	pathStart = regexp.MustCompile(`^([A-Za-z]:|~|\.\.?)?[\\/]`)
	hubCache  = regexp.MustCompile(`models--([^\\/]+?)--([^\\/]+)[\\/]snapshots[\\/][^\\/]+[\\/]?$`)
	// fileTypes end the names of files that commands name, and of no repository.
	fileTypes = strings.Fields(".gguf .json .jsonl .yaml .yml .txt .raw .csv .jinja")
)

// IsPath reports whether a word starts as only a path does.
func IsPath(word string) bool { return pathStart.MatchString(word) }

// WithoutFolders returns the last element of a path. A repository keeps its owner, also
// in the cache of Hugging Face.
func WithoutFolders(word string) string {
	if m := hubCache.FindStringSubmatch(word); m != nil {
		return m[1] + "/" + m[2]
	}
	if !IsPath(word) && !slices.Contains(fileTypes, path.Ext(word)) {
		return word
	}
	return LastElement(secret.ScrubHomes(word)) // The last element of a home folder is the user's name.
}

// LastElement returns what follows the last slash or backslash of a path.
func LastElement(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
