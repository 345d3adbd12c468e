package meta

import (
	"github.com/benchbook/benchbook/ingest/internal/tree"
	"github.com/benchbook/benchbook/schema"
)

// aliases maps a kind of name, such as "model", and a spelling to the name to use.
type aliases map[[2]string]alias

type alias struct {
	name string
	line int
}

func readAliases(n *tree.Node) aliases {
	all := aliases{}
	for _, kind := range n.Items() {
		for _, rename := range kind.Items() {
			all[[2]string{kind.Key(), rename.Key()}] = alias{rename.Text(), rename.Line()}
		}
	}
	return all
}

// rename applies the alias of a fact's name or spelling, and returns its line if
// there was one. A name that the owner chose is never generic.
func (a aliases) rename(kind string, f *schema.Fact) (line int, ok bool) {
	to, ok := a[[2]string{kind, f.Spelling}]
	if !ok {
		to, ok = a[[2]string{kind, f.Value}]
	}
	if ok {
		f.Value, f.Generic = to.name, false
	}
	return to.line, ok
}

// alias applies the nearest alias of the stack, and then the config's. If the
// stack had one, it returns its place.
func (s Stack) alias(field string, f *schema.Fact, config *Config) (schema.Statement, bool) {
	if f.Value == "" {
		return schema.Statement{}, false
	}
	if f.From == schema.FromPath {
		// An alias of the file's spelling must not undo the rule that overruled it.
		defer func(spelling string) { f.Spelling = spelling }(f.Spelling)
		f.Spelling = s.spelling(field, f.Value)
	}
	for _, sidecar := range s {
		if line, ok := sidecar.aliases.rename(field, f); ok {
			renamed := schema.Fact{Value: f.Value}
			config.aliases.rename(field, &renamed)
			f.Value, f.From = renamed.Value, sidecar.from
			return schema.Statement{Field: field, From: sidecar.from, File: sidecar.file, Line: line}, true
		}
	}
	config.aliases.rename(field, f)
	return schema.Statement{}, false
}

// spelling returns the words in which the stack states a name. Weak rules above it may state
// other names, and a quant that came with a model's name has no words of its own.
func (s Stack) spelling(field, name string) string {
	for _, sidecar := range s {
		if n := sidecar.facts.Get(field); n.Known() {
			if stated, _ := Normalised(field, n.Text()); stated.Value == name {
				return n.Text()
			}
		}
	}
	return name
}
