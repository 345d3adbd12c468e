// Command benchbook keeps LLM inference benchmarks in a git archive, audits
// them, measures servers, and builds a comparison site.
package main

import "os"

func main() {
	postponeCollection(os.Args[1:])
	os.Exit(execute(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
