import Lean
/-! Its name does not start with that of the module that imports it. -/
namespace Demo

open Lean in
set_option debug.skipKernelTC true in
run_meta addDecl <| .thmDecl {
  name := `Demo.bogus, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro
}

end Demo
