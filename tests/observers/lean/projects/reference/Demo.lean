/-! The statement alone. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem main (n : Nat) : double n = 2 * n := sorry

end Demo
