/-! ## The report -/

/-- The constants held by the imported modules that Lean found in `library`. -/
def ownConstants (env : Environment) (library : System.FilePath) : IO (Array ConstantInfo) := do
  let mut own := #[]
  for name in env.header.moduleNames, data in env.header.moduleData do
    if (← findOLean name) == modToFilePath library name "olean" then own := own ++ data.constants
  return own

unsafe def observe (request : Json) : IO Json := do
  let field (α) [FromJson α] (key : String) : IO α := .ofExcept (request.getObjValAs? α key)
  let (moduleName, wanted) := (← field String "module", ← field String "theorem")
  searchPathRef.set ((← field (List String) "searchPath").map (⟨·⟩))
  let imported ← importModules #[{ module := moduleName.toName }] {}
    (leakEnv := true) (loadExts := false) (level := .private)
  let env := imported.toKernelEnv
  let own ← ownConstants imported (← field String "projectLibrary")
  -- Lean's own syntax for names cannot read every name as this program writes it.
  let some info := env.find? wanted.toName <|> own.find? (nameText ·.name == wanted)
    | refuse s!"there is no theorem {wanted} in {moduleName} or its imports"
  unless info matches .thmInfo _ do refuse s!"{wanted} is not a theorem"
  let cone ← close env true #[info.name]
  let statement ← (← close env false #[info.name]).keysArray.mapM fun name => do
    try return (nameText name, ← constantText (← lookUp env name))
    catch error => refuse s!"{nameText name} holds {error}"
  let declared := own.filterMap fun
    | .thmInfo v => if isGenerated v.name then none else some v.name
    | _ => none
  let declared := (Std.HashSet.ofArray declared).toArray
  let listed (names : Array Name) := toJson (names.map nameText)
  let mut report := [
    ("statement", toJson statement),
    ("axioms", listed (cone.keysArray.filter (env.find? · matches some (.axiomInfo _)))),
    ("sorries", listed (cone.keysArray.filter (cone[·]!.contains ``sorryAx))),
    ("declared", listed declared),
    ("loadBearing", listed (declared.filter cone.contains)),
    ("coneSize", toJson cone.size)]
  if ← field Bool "checkKernel" then
    let outcome := match ← (replay env info.name cone).toBaseIO with
      | .ok () => [("passed", toJson true)]
      | .error error => [("passed", toJson false), ("message", toJson (toString error))]
    report := ("kernel", .mkObj outcome) :: report
  return .mkObj report

unsafe def main (args : List String) : IO Unit := do
  let [requestPath, answerPath] := args | refuse "expected REQUEST.json ANSWER.json"
  let request ← IO.ofExcept (Json.parse (← IO.FS.readFile requestPath))
  let answer := match ← (observe request).toBaseIO with
    | .ok sighting => ("sighting", sighting)
    | .error error => ("refusal", toJson (toString error))
  IO.FS.writeFile answerPath (Json.mkObj [answer]).compress
