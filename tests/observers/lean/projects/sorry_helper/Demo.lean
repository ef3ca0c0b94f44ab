/-! The proof rests on a sorry. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := sorry

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
