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
