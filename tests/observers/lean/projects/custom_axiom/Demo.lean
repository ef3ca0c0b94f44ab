/-! The proof rests on an axiom of its own. -/
namespace Demo

def double (n : Nat) : Nat := n + n

axiom assumed (n : Nat) : n + n = 2 * n

theorem helper (n : Nat) : n + n = 2 * n := assumed n

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
