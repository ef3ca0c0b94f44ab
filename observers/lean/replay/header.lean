/-
Reports what docs/reference/lean-digests.md defines for one theorem, and replays its cone through the kernel.
mod.ts joins this file and the next ones into one program, Replay.lean, which is run as:
lean --run Replay.lean REQUEST.json ANSWER.json

The project is only ever data here: none of its code, notation or extensions is loaded.
The walks keep their own stacks, since a proof can be deeper than the interpreter's. They know a
shared subterm by its address, which is why they are `unsafe`; imported terms never move.
-/
import Lean.Environment
import Lean.Data.Json
import Lean.Util.Path
open Lean

def refuse (message : String) : IO α := throw (.userError message)
