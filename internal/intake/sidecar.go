package intake

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"
	"github.com/spf13/afero"
	"go.yaml.in/yaml/v3"

	"github.com/benchbook/benchbook/internal/layout"
	"github.com/benchbook/benchbook/internal/plain"
	"github.com/benchbook/benchbook/internal/yamltext"
	"github.com/benchbook/benchbook/schema"
)

// Facts is the content of a sidecar. Its zero value states nothing.
type Facts struct{ root yaml.Node }

// Set states a value under a path of keys, such as "credit", "publisher".
func (f *Facts) Set(value *yaml.Node, keys ...string) {
	for _, key := range slices.Backward(keys) {
		value = yamltext.Map(yamltext.Entry(key, value))
	}
	f.root.Kind = yaml.MappingNode
	_, _ = merge(&f.root, value, "", override) // Only mustMatch can fail.
}

// Empty reports whether the facts state nothing.
func (f *Facts) Empty() bool { return len(f.root.Content) == 0 }

// Check validates the facts against the sidecar schema.
func (f *Facts) Check(ctx context.Context) error {
	if f.Empty() {
		return nil
	}
	archive, _, err := Preview(ctx, afero.NewMemMapFs(), Source{Origin: "the flags", Name: "any.txt"}, Options{Facts: *f})
	if err != nil {
		return err
	}
	for _, finding := range archive.Findings {
		if finding.Level == schema.Error && strings.HasSuffix(finding.File, layout.SidecarSuffix) {
			return errors.New("the flags make no valid sidecar: " + finding.Message)
		}
	}
	return nil
}

// A policy decides between two values for one key.
type policy int

const (
	override policy = iota
	keepOld
	mustMatch // They must be equal.
)

// amend returns a sidecar with facts merged in. It keeps comments, and if
// nothing is new, every byte.
func amend(text []byte, facts *yaml.Node, p policy) ([]byte, error) {
	if len(facts.Content) == 0 {
		return text, nil
	}
	doc, err := parse(text)
	if err != nil {
		return nil, err
	}
	if changed, err := merge(doc.Content[0], facts, "", p); err != nil || !changed {
		return text, err
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(doc), encoder.Close())
	return out.Bytes(), err
}

// parse returns a document that holds one mapping.
func parse(text []byte) (*yaml.Node, error) {
	text = plain.Decode(text)
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, err
	}
	if len(doc.Content) == 0 || doc.Content[0].Tag == "!!null" {
		doc.Kind, doc.Content = yaml.DocumentNode, []*yaml.Node{{Kind: yaml.MappingNode}}
		if comments := bytes.TrimSpace(text); doc.HeadComment == "" && utf8.Valid(text) && bytes.HasPrefix(comments, []byte("#")) {
			doc.HeadComment = string(comments)
		}
	}
	if doc.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("expected keys with values, such as `hardware: my rig`")
	}
	return &doc, nil
}

func merge(into, from *yaml.Node, at string, p policy) (changed bool, err error) {
	for pair := range slices.Chunk(from.Content, 2) {
		key, value := pair[0], pair[1]
		old := yamltext.Member(into, key.Value)
		if key.Value == "credit" && at == "" && old.Kind == yaml.ScalarNode && value.Kind == yaml.MappingNode {
			publisher := *old // A bare name is short for this.
			*old = *yamltext.Map(yamltext.Entry("publisher", &publisher))
		}
		switch {
		case old.Kind == 0:
			into.Content, changed = append(into.Content, key, value), true
		case old.Kind == yaml.MappingNode && value.Kind == yaml.MappingNode:
			more, err := merge(old, value, at+key.Value+".", p)
			if err != nil {
				return false, err
			}
			changed = changed || more
		case p == keepOld, old.Kind == value.Kind && old.Value == value.Value:
		case p == mustMatch:
			return false, fmt.Errorf("it gives %s%s as %q, not %q; edit it if that is wrong for all of the file's runs",
				at, key.Value, old.Value, value.Value)
		default:
			old.Kind, old.Tag, old.Style, old.Value, old.Content = value.Kind, value.Tag, value.Style, value.Value, value.Content
			changed = true
		}
	}
	return changed, nil
}

// compose returns the sidecar that a file is to have. The flags win over a
// sidecar that came along. One that is in the archive already is only added to.
func compose(archived, offered []byte, flags *Facts, redacted bool) ([]byte, error) {
	text, p := offered, override
	if archived != nil {
		doc, err := parse(offered)
		if err == nil {
			text, err = amend(archived, doc.Content[0], keepOld)
		}
		if err != nil {
			return nil, err
		}
		p = mustMatch
	}
	text, err := amend(text, &flags.root, p)
	if err != nil || !redacted {
		return text, err
	}
	return amend(text, yamltext.Map(yamltext.Entry("redacted", yamltext.Literal("true"))), override)
}

// onlyMapsColumns reports whether a sidecar states no fact that a file could inherit.
func onlyMapsColumns(sidecar []byte) bool { return slices.Equal(keysOf(sidecar), []string{"columns"}) }

// keysOf returns the keys at the top of a sidecar.
func keysOf(sidecar []byte) []string {
	var members map[string]yaml.Node
	_ = yaml.Unmarshal(plain.Decode(sidecar), &members) // The audit reports a broken one.
	return lo.Keys(members)
}
