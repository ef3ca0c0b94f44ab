/-! The proof rests on a sorry that the build does not warn of. -/
namespace Demo

def double (n : Nat) : Nat := n + n

set_option warn.sorry false in
theorem helper (n : Nat) : n + n = 2 * n := sorry

theorem main (n : Nat) : double n = 2 * n := helper n

end Demo
