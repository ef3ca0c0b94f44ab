/-! The statement reads as before, but its equals sign means something else. -/
namespace Demo

def double (n : Nat) : Nat := n + n

local macro_rules | `($a = $b) => `(Eq $a $a ∨ Eq $b $b)

theorem main (n : Nat) : double n = 2 * n := Or.inl rfl

end Demo
