/-! The proof trusts compiled code. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem main : double 21 = 42 := by native_decide

end Demo
