// Package disk is file access that neither loses nor leaks data.
//
//   - Root is a file system that no path or symlink leads out of.
//   - Create and Replace write a file atomically: under a hidden name, which no
//     load reads, then synced and renamed.
//   - OutDir replaces a generated site atomically. The new one is written beside
//     the old and exchanged with it, which also removes stale pages.
//   - The locks make commands take turns. Each ends with its process.
//   - GitIndex is an archive as the next commit will contain it.
package disk
