// Package report writes what the commands print: text for a terminal, Markdown
// that is ready to paste, and JSON for programs.
//
//   - Findings (Report), also as GitHub annotations and SARIF.
//   - Runs, as a list or side by side (Table).
//   - Gaps, with the commands that fill them.
//   - Changes between two states of an archive.
package report
