/-! Only the names and annotations of binders differ. -/
namespace Demo

def double (k : Nat) : Nat := k + k

theorem helper (n : Nat) : n + n = 2 * n := (Nat.two_mul n).symm

theorem main {m : Nat} : double m = 2 * m := helper m

end Demo
