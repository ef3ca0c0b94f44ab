/-
Reports what docs/lean-digests.md defines for one theorem, and replays its cone through the kernel.
Run as: lean --run Replay.lean REQUEST.json ANSWER.json

The project is only ever data here: none of its code, notation or extensions is loaded.
The walks keep their own stacks, since a proof can be deeper than the interpreter's. They know a
shared subterm by its address, which is why they are `unsafe`; imported terms never move.
-/
import Lean.Environment
import Lean.Data.Json
import Lean.Util.Path
open Lean

def refuse (message : String) : IO α := throw (.userError message)

/-! ## Names -/

def hex (n : Nat) : String := String.ofList (Nat.toDigits 16 n)

def componentText (s : String) : String :=
  let escaped (c : Char) := c == '»' || c == '\\' || c.toNat < 0x20 || c.toNat == 0x7f
  let chars := s.toList
  if chars.head?.all Char.isDigit || chars.any fun c => escaped c || c == '.' || c == '«' || c == ' '
  then
    let spell (c : Char) := if escaped c then "\\u{" ++ hex c.toNat ++ "}" else c.toString
    "«" ++ String.join (chars.map spell) ++ "»"
  else s

def nameText : Name → String
  | .anonymous => ""
  | .str .anonymous s => componentText s
  | .num .anonymous n => toString n
  | .str parent s => nameText parent ++ "." ++ componentText s
  | .num parent n => nameText parent ++ "." ++ toString n

def hasUnderscored : Name → Bool
  | .anonymous | .str .anonymous "_private" => false
  | .str parent s => s.startsWith "_" || hasUnderscored parent
  | .num parent _ => hasUnderscored parent

def isGenerated (name : Name) : Bool :=
  hasUnderscored name || match name with
    | .str _ last =>
      ["eq_def", "eq_unfold", "congr_simp", "inj", "injEq", "sizeOf_spec", "induct",
        "induct_unfolding", "mutual_induct", "fun_cases", "fun_cases_unfolding"].contains last ||
      ["eq_", "congr_eq_", "hcongr_", "proof_"].any fun stem =>
        let digits := last.toList.drop stem.length
        last.startsWith stem && !digits.isEmpty && digits.all Char.isDigit
    | _ => false

/-! ## What a constant mentions -/

def lookUp (env : Kernel.Environment) (name : Name) : IO ConstantInfo :=
  (env.find? name).getDM (refuse s!"{nameText name} is mentioned, but is not in the environment")

unsafe def namesIn (roots : Array Expr) : Array Name := Id.run do
  let mut todo := roots
  let mut seen : Std.HashSet USize := {}
  let mut names : NameSet := {}
  while !todo.isEmpty do
    let e := todo.back!
    todo := todo.pop
    let (known, grown) := seen.containsThenInsert (ptrAddrUnsafe e)
    seen := grown
    unless known do
      match e with
      | .const name _ => names := names.insert name
      | .proj name _ inner => names := names.insert name; todo := todo.push inner
      | .app a b | .lam _ a b _ | .forallE _ a b _ => todo := (todo.push a).push b
      | .letE _ a b c _ => todo := ((todo.push a).push b).push c
      | .mdata _ inner => todo := todo.push inner
      | _ => pure ()
  return names.toArray

unsafe def mentions (withProofs : Bool) (info : ConstantInfo) : Array Name :=
  match info with
  | .axiomInfo _ | .quotInfo _ => namesIn #[info.type]
  | .defnInfo v => namesIn #[v.type, v.value]
  | .opaqueInfo v => namesIn #[v.type, v.value]
  | .thmInfo v => namesIn (if withProofs then #[v.type, v.value] else #[v.type])
  | .inductInfo v => namesIn #[v.type] ++ v.ctors ++ v.all
  | .ctorInfo v => (namesIn #[v.type]).push v.induct
  | .recInfo v => namesIn #[v.type] ++ v.all

/-- Constants, each with what it mentions. -/
abbrev Graph := Std.HashMap Name (Array Name)

/-- Adds `roots` to a closed graph, and all that they mention, transitively. -/
unsafe def close (env : Kernel.Environment) (withProofs : Bool) (roots : Array Name)
    (graph : Graph := {}) : IO Graph := do
  let mut graph := graph
  let mut todo := roots
  while !todo.isEmpty do
    let name := todo.back!
    todo := todo.pop
    unless graph.contains name do
      let next := mentions withProofs (← lookUp env name)
      graph := graph.insert name next
      todo := todo ++ next
  return graph

/-! ## The text of a constant -/

def levelText (parameters : List Name) : Level → IO String
  | .zero => pure "0"
  | .succ a => return s!"(succ {← levelText parameters a})"
  | .max a b => return s!"(max {← levelText parameters a} {← levelText parameters b})"
  | .imax a b => return s!"(imax {← levelText parameters a} {← levelText parameters b})"
  | .param name => match parameters.idxOf? name with
    | some position => pure s!"u{position}"
    | none => refuse s!"the undeclared universe parameter {nameText name}"
  | .mvar _ => refuse "a universe metavariable"

def children : Expr → List Expr
  | .app a b | .lam _ a b _ | .forallE _ a b _ => [a, b]
  | .letE _ a b c _ => [a, b, c]
  | .proj _ _ inner | .mdata _ inner => [inner]
  | _ => []

/-- The fields of a node's line that come before its children. Metadata has no line. -/
def ownFields (parameters : List Name) : Expr → IO (Option (List String))
  | .bvar index => return some ["var", toString index]
  | .sort level => return some ["sort", ← levelText parameters level]
  | .const name levels =>
    return some ("const" :: nameText name :: (← levels.mapM (levelText parameters)))
  | .app .. => return some ["app"]
  | .lam .. => return some ["fun"]
  | .forallE .. => return some ["pi"]
  | .letE .. => return some ["let"]
  | .lit (.natVal n) => return some ["nat", toString n]
  | .lit (.strVal s) =>
    let addByte (text : String) (byte : UInt8) := text ++ hex (byte.toNat / 16) ++ hex (byte.toNat % 16)
    return some ["str", s.toUTF8.foldl addByte "x"]
  | .proj name index _ => return some ["proj", nameText name, toString index]
  | .mdata .. => return none
  | .fvar _ => refuse "a free variable"
  | .mvar _ => refuse "a metavariable"

def line (fields : List String) : String := " ".intercalate fields ++ "\n"

unsafe def constantText (info : ConstantInfo) : IO String := do
  let (word, value) : String × Option Expr := match info with
    | .axiomInfo _ => ("axiom", none)
    | .defnInfo v => ("def", some v.value)
    | .opaqueInfo v => ("opaque", some v.value)
    | .thmInfo _ => ("theorem", none)
    | .quotInfo _ => ("quot", none)
    | .inductInfo _ => ("inductive", none)
    | .ctorInfo _ => ("constructor", none)
    | .recInfo _ => ("recursor", none)
  let mut text := line [word, toString info.levelParams.length]
  let mut ofNode : Std.HashMap USize Nat := {}
  let mut ofLine : Std.HashMap String Nat := {}
  let mut todo := info.type :: value.toList
  repeat
    let e :: rest := todo | break
    if ofNode.contains (ptrAddrUnsafe e) then todo := rest; continue
    let waiting := (children e).filter fun child => !ofNode.contains (ptrAddrUnsafe child)
    unless waiting.isEmpty do todo := waiting ++ todo; continue
    let numbers := (children e).map fun child => ofNode[ptrAddrUnsafe child]!
    match ← ownFields info.levelParams e with
    | none => ofNode := ofNode.insert (ptrAddrUnsafe e) numbers.head!
    | some fields =>
      let own := line (fields ++ numbers.map toString)
      unless ofLine.contains own do
        ofLine := ofLine.insert own ofLine.size
        text := text ++ own
      ofNode := ofNode.insert (ptrAddrUnsafe e) ofLine[own]!
  text := text ++ line ["type", toString ofNode[ptrAddrUnsafe info.type]!]
  if let some value := value then text := text ++ line ["value", toString ofNode[ptrAddrUnsafe value]!]
  if let .inductInfo v := info then
    text := text ++ line ["parameters", toString v.numParams]
    text := text ++ line ("constructors" :: v.ctors.map nameText)
  return text

/-! ## The kernel -/

/-- Terms are not printed: one with shared subterms can be too long to print. -/
def complaint : Kernel.Exception → String
  | .unknownConstant _ name => s!"unknown constant {nameText name}"
  | .alreadyDeclared _ name => s!"{nameText name} is already declared"
  | .declTypeMismatch .. => "declaration type mismatch"
  | .declHasMVars .. => "it has metavariables"
  | .declHasFVars .. => "it has free variables"
  | .funExpected .. => "function expected"
  | .typeExpected .. => "type expected"
  | .letTypeMismatch .. => "let type mismatch"
  | .exprTypeMismatch .. => "type mismatch"
  | .appTypeMismatch .. => "application type mismatch"
  | .invalidProj .. => "invalid projection"
  | .thmTypeIsNotProp .. => "its type is not a proposition"
  | .other message => message
  | .deterministicTimeout => "time-out"
  | .excessiveMemory => "out of memory"
  | .deepRecursion => "recursion too deep"
  | .interrupted => "interrupted"

/-- The declaration that makes a constant, if it has its own, and the constants it must follow. -/
def recipe (env : Kernel.Environment) (graph : Graph) (name : Name) :
    IO (Option Declaration × Array Name) := do
  let needs := graph.getD name #[]
  match ← lookUp env name with
  | .axiomInfo v => return (some (.axiomDecl v), needs)
  | .defnInfo v => return (some (.defnDecl v), needs)
  | .opaqueInfo v => return (some (.opaqueDecl v), needs)
  | .thmInfo v => return (some (.thmDecl v), needs)
  | .quotInfo _ => return (some .quotDecl, #[``Eq])
  | .ctorInfo v => return (none, #[v.induct])
  | .recInfo v => return (none, v.all.toArray)
  | .inductInfo v =>
    let types : List InductiveType ← v.all.mapM fun name => do
      let .inductInfo type ← lookUp env name | refuse s!"{nameText name} is not an inductive type"
      let ctors ← type.ctors.mapM fun name => return { name, type := (← lookUp env name).type }
      return { name, type := type.type, ctors }
    let block := v.all ++ types.flatMap (·.ctors.map (·.name))
    let needs := (block.toArray.flatMap (graph.getD · #[])).filter (!block.contains ·)
    return (some (.inductDecl v.levelParams v.numParams types false), needs)

/-- Whether the kernel made the constant that was imported. -/
def isSame (made imported : ConstantInfo) : Bool :=
  made.toConstantVal == imported.toConstantVal && match made, imported with
    | .axiomInfo a, .axiomInfo b => a == b
    | .defnInfo a, .defnInfo b => a.value == b.value
    | .opaqueInfo a, .opaqueInfo b => a.value == b.value
    | .thmInfo a, .thmInfo b => a.value == b.value
    | .quotInfo _, .quotInfo _ => true
    | .ctorInfo a, .ctorInfo b => a == b
    | .recInfo a, .recInfo b => a == b
    | .inductInfo a, .inductInfo b =>
      a.numParams == b.numParams && a.numIndices == b.numIndices && a.all == b.all &&
        a.ctors == b.ctors
    | _, _ => false

/-- Throws unless an empty kernel environment accepts every constant of the cone. -/
unsafe def replay (env : Kernel.Environment) (root : Name) (cone : Graph) : IO Unit := do
  -- The kernel needs these for literals and quotients, which do not mention them.
  let implied := #[``Nat, ``Eq, ``Char.ofNat, ``String.ofList].filter (env.find? · |>.isSome)
  let graph ← close env true implied cone
  let mut kernel := (← mkEmptyEnvironment).toKernelEnv
  let mut begun : NameSet := {}
  -- A name comes up once to be planned, and again with its declaration after all that it needs.
  let mut todo : List (Name × Option Declaration) := (implied.toList ++ root :: graph.keys).map (·, none)
  repeat
    let (name, planned) :: rest := todo | break
    todo := rest
    if (kernel.find? name).isSome then continue
    if let some declaration := planned then
      match kernel.addDeclCore 0 0 declaration none with
      | .ok grown => kernel := grown
      | .error error => refuse s!"the kernel rejects {nameText name}: {complaint error}"
    else unless begun.contains name do
      begun := begun.insert name
      let info ← lookUp env name
      if info.isUnsafe || info.isPartial then
        refuse s!"{nameText name} is unsafe or partial, so the kernel cannot vouch for it"
      let (declaration, needs) ← recipe env graph name
      todo := needs.toList.map (·, none) ++ (name, declaration) :: todo
  for name in graph.keys do
    unless (kernel.find? name).any (isSame · (← lookUp env name)) do
      refuse s!"{nameText name} is not what the kernel makes from its declaration"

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
