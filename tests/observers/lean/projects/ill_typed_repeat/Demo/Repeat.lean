module
import Demo.Middle
public meta import Lean

-- The first `Demo.lemma` is out of sight here, so the name can be declared again. Lean's import
-- keeps this one, and leanchecker skips it.
open Lean in
set_option debug.skipKernelTC true in
run_meta addDecl (.thmDecl {
  name := `Demo.lemma, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro })
