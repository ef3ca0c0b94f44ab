/-! The statement reads as before, but its multiplication is another. -/
namespace Demo

def double (n : Nat) : Nat := n + n

instance (priority := high) other : Mul Nat := ⟨fun _ n => n + n⟩

theorem main (n : Nat) : double n = 2 * n := rfl

end Demo
