/-! The theorem's type is unchanged, but a definition in it is not. -/
namespace Demo

def double (n : Nat) : Nat := 2 * n

theorem main (n : Nat) : double n = 2 * n := rfl

end Demo
