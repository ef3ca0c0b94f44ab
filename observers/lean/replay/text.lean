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
