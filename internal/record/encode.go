package record

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// numberList matches an indented array of numbers. It cannot match inside a
// string, where a line break is always escaped.
var numberList = regexp.MustCompile(`\[\n[-+.,e\d\s]+\]`)

// Encode returns the record as indented JSON, with each list of numbers on one
// line.
func (r *Record) Encode() ([]byte, error) {
	data, err := json.Marshal(r, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, fmt.Errorf("encoding the record: %w", err)
	}
	data = numberList.ReplaceAllFunc(data, func(list []byte) []byte {
		return []byte(strings.Join(strings.Fields(string(list)), ""))
	})
	return append(data, '\n'), nil
}
