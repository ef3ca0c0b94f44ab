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
