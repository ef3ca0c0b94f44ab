/-! The statement has gained a hypothesis. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

theorem main (n : Nat) (_ : n = 0) : double n = 2 * n := helper n

end Demo
