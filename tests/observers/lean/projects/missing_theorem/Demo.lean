/-! It builds, but has no `Demo.main`. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

end Demo
