/-! A sorry that the proof does not rest on. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

theorem unused : 1 = 2 := sorry

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
