/-! A complete proof. Most of the other projects change one thing in it. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
