package secret

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Place says where in a file a hit lies.
type Place struct {
	// Line counts from 1.
	Line int
	// Pointer is that of the JSON value that holds it. It is empty from the first hit in a key on, which it could reveal.
	Pointer string
	// InConversation is true inside a JSON string that holds a model's prompt or
	// reply. It is false wherever that is not certain.
	InConversation bool
}

// conversationKeys are the names under which benchmark tools and OpenAI-style
// APIs store prompts and replies. "output" and "text" alone are missing, because
// wrappers store a console log under them.
var conversationKeys = []string{
	"prompt", "prompts", "prompt_text", "system_prompt", "input_text", "input_texts", "text_input", "question", "messages",
	"generated_text", "generated_texts", "output_text", "output_texts", "response", "responses", "response_text",
	"reply", "replies", "answer", "completion", "completions", "choices", "reasoning", "reasoning_content", "thinking",
}

// messageKeys lead from a conversation key to the text of a message.
var messageKeys = []string{"content", "text", "message", "delta"}

// Locate returns the place of each hit that Scan found in text, in one pass.
func Locate(text []byte, hits []Hit) []Place {
	places := make([]Place, len(hits))
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	var err error
	line, counted, inKey := 1, 0, false
	for i, h := range hits {
		line, counted = line+bytes.Count(text[counted:h.Start], []byte("\n")), h.Start
		places[i].Line = line
		for err == nil && decoder.InputOffset() < int64(h.End) {
			_, err = decoder.ReadToken()
		}
		if err != nil {
			continue
		}
		kind, length := decoder.StackIndex(decoder.StackDepth())
		inName := kind == '{' && length%2 == 1
		places[i].InConversation = !inName && isConversation(decoder.StackPointer())
		if inKey = inKey || inName; !inKey {
			places[i].Pointer = string(decoder.StackPointer())
		}
	}
	return places
}

func isConversation(pointer jsontext.Pointer) bool {
	for _, key := range slices.Backward(slices.Collect(pointer.Tokens())) {
		key = strings.ToLower(key)
		if isIndex := strings.Trim(key, "0123456789") == ""; !isIndex && !slices.Contains(messageKeys, key) {
			return slices.Contains(conversationKeys, key)
		}
	}
	return false
}
