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
