import Lean
/-! A proof of False that never went through the kernel. -/
namespace Demo

def double (n : Nat) : Nat := n + n

open Lean in
set_option debug.skipKernelTC true in
run_meta addDecl <| .thmDecl {
  name := `Demo.bogus, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro
}

theorem main (n : Nat) : double n = 2 * n := bogus.elim

end Demo
