/-! It does not build. -/
namespace Demo

def double (n : Nat) : Nat := n + n

theorem main (n : Nat) : double n = 2 * n := nowhere

end Demo
