/** The programs that the live trials time. A slower variant does more of the same work. */
import { shellWord } from "../core/shell.ts";
import { ask } from "../host/probe.ts";

/** Without the tree's path in the build, Go's cache serves every trial after the first. */
export const GO_BUILD = "go test -c -trimpath -vet=off -o bench";
export const GO_COMMAND = "./bench -test.run=^$ -test.bench=. -test.benchtime=10ms";

/** Five benchmarks. In the `slower` module, Sort does 13 sorts where it did 10. */
export function goModule(slower: boolean): Record<string, string> {
  return {
    "go.mod": "module example.com/work\n\ngo 1.19\n",
    "work_test.go": `package work

import (
	"crypto/sha256"
	"encoding/json"
	"math/rand"
	"sort"
	"strings"
	"testing"
)

var sink int

func BenchmarkHash(b *testing.B) {
	data := make([]byte, 8192)
	for i := 0; i < b.N; i++ {
		sink += int(sha256.Sum256(data)[0])
	}
}

func BenchmarkSort(b *testing.B) {
	shuffled, work := rand.New(rand.NewSource(1)).Perm(128), make([]int, 128)
	for i := 0; i < b.N; i++ {
		for pass := 0; pass < ${slower ? 13 : 10}; pass++ {
			copy(work, shuffled)
			sort.Ints(work)
		}
	}
}

func BenchmarkJoin(b *testing.B) {
	words := strings.Fields(strings.Repeat("some words ", 500))
	for i := 0; i < b.N; i++ {
		sink += len(strings.Join(words, ","))
	}
}

func BenchmarkEncode(b *testing.B) {
	value := map[string][]int{"a": {1, 2, 3}, "b": {4, 5, 6}}
	for i := 0; i < b.N; i++ {
		text, _ := json.Marshal(value)
		sink += len(text)
	}
}

func BenchmarkMap(b *testing.B) {
	for i := 0; i < b.N; i++ {
		table := map[int]int{}
		for key := 0; key < 1000; key++ {
			table[key] = key
		}
		sink += len(table)
	}
}
`,
  };
}

/** Long enough that starting Python is a small part of it. */
export function pythonLoop(factor: number): string {
  // A version manager's shim can take as long as the loop.
  const python = ask("python3", ["-c", "import sys; print(sys.executable)"])?.stdout;
  if (!python) throw new Error("python3 is needed");
  const length = Math.round(2_500_000 * factor);
  return `${shellWord(python)} -S -c 'sum(i * i % 7 for i in range(${length}))'`;
}
