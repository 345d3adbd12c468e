package prompt

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/samber/lo"

	"github.com/benchbook/benchbook/internal/plain"
)

// A Suite is the user's own prompts, with checks of their answers.
type Suite struct {
	// SHA256 is the hash of the suite's file.
	SHA256 string
	Cases  []Case
}

// A Case is one line of a suite.
type Case struct {
	ID     string `json:"id"`
	System string `json:"system"`
	Prompt string `json:"prompt"`
	// MaxTokens is 0 where the command's cap applies.
	MaxTokens int    `json:"max_tokens"`
	Checks    Checks `json:"-"`
}

// Checks are the tests that an answer should pass.
type Checks []func(answer string) bool

// Passed counts the checks that an answer passes. Reasoning that the server left
// in the answer does not count.
func (c Checks) Passed(answer string) int {
	answer = FinalAnswer(answer)
	return lo.CountBy(c, func(check func(string) bool) bool { return check(answer) })
}

// FinalAnswer trims an answer, and drops a leading think block, whose opening tag may have
// been part of the chat template.
func FinalAnswer(answer string) string {
	if _, after, closed := strings.Cut(answer, "</think>"); closed {
		return strings.TrimSpace(after)
	}
	if answer = strings.TrimSpace(answer); strings.HasPrefix(answer, "<think>") {
		return ""
	}
	return answer
}

// ParseSuite reads JSON lines. An error starts with name and the line.
func ParseSuite(name string, data []byte) (*Suite, error) {
	sum := sha256.Sum256(data)
	suite := &Suite{SHA256: hex.EncodeToString(sum[:])}
	seen := map[string]int{}
	number := 0
	for line := range bytes.Lines(plain.Decode(data)) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		c, err := parseCase(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		c.ID = cmp.Or(c.ID, "line "+strconv.Itoa(number))
		if first, again := seen[c.ID]; again {
			return nil, fmt.Errorf("%s:%d: the id %q is already on line %d", name, number, c.ID, first)
		}
		seen[c.ID] = number
		suite.Cases = append(suite.Cases, c)
	}
	if len(suite.Cases) == 0 {
		return nil, fmt.Errorf("%s: the suite has no prompts", name)
	}
	return suite, nil
}

type caseLine struct {
	Case
	Exact    *string        `json:"exact"`
	Contains words          `json:"contains"`
	Regex    words          `json:"regex"`
	JSON     jsontext.Value `json:"json"`
}

// words is a string, or a list of them.
type words []string

func (w *words) UnmarshalJSON(data []byte) error {
	if jsontext.Value(data).Kind() == '"' {
		*w = make(words, 1)
		return json.Unmarshal(data, &(*w)[0])
	}
	return json.Unmarshal(data, (*[]string)(w))
}

const maxCaseTokens = 1 << 20

func parseCase(line []byte) (Case, error) {
	var in caseLine
	err := json.Unmarshal(line, &in, json.RejectUnknownMembers(true))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		switch key, _, _ := strings.Cut(strings.TrimPrefix(string(semantic.JSONPointer), "/"), "/"); {
		case errors.Is(err, json.ErrUnknownName):
			return Case{}, fmt.Errorf("unknown key %q; the keys are id, system, prompt, max_tokens, exact, contains, regex and json", key)
		case key != "":
			return Case{}, fmt.Errorf("%q has a value of the wrong type", key)
		}
	}
	switch {
	case err != nil:
		return Case{}, fmt.Errorf("a line must be one JSON object: %w", err)
	case in.Prompt == "":
		return Case{}, errors.New(`"prompt" is missing`)
	case in.MaxTokens < 0 || in.MaxTokens > maxCaseTokens:
		return Case{}, fmt.Errorf(`"max_tokens" must be from 1 to %d`, maxCaseTokens)
	}
	in.Checks, err = in.checks()
	return in.Case, err
}

func (in *caseLine) checks() (checks Checks, err error) {
	if in.Exact != nil {
		checks = append(checks, func(answer string) bool { return answer == strings.TrimSpace(*in.Exact) })
	}
	for _, part := range in.Contains {
		if part == "" {
			return nil, errors.New(`"contains" is empty, so every answer would pass`)
		}
		checks = append(checks, func(answer string) bool { return strings.Contains(answer, part) })
	}
	for _, pattern := range in.Regex {
		re, err := regexp.Compile(pattern)
		if err != nil {
			return nil, fmt.Errorf(`"regex": %w`, err)
		}
		checks = append(checks, re.MatchString)
	}
	if len(in.JSON) > 0 {
		var want any
		if err := json.Unmarshal(in.JSON, &want); err != nil {
			return nil, fmt.Errorf(`"json": %w`, err)
		}
		checks = append(checks, func(answer string) bool {
			var got any
			return json.Unmarshal([]byte(unfenced(answer)), &got) == nil && (want == true || includes(got, want))
		})
	}
	return checks, nil
}

// unfenced returns what is inside a Markdown code fence, if that is all there is.
func unfenced(answer string) string {
	if strings.HasPrefix(answer, "```") {
		if _, code, ok := strings.Cut(answer, "\n"); ok {
			return strings.TrimSuffix(code, "```")
		}
	}
	return answer
}

// includes is equality, except that an object may have further members.
func includes(got, want any) bool {
	members, isObject := want.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(got, want)
	}
	object, ok := got.(map[string]any)
	for name, value := range members {
		if member, has := object[name]; !has || !includes(member, value) {
			return false
		}
	}
	return ok
}
