module
/-! The proofs here are in the private part of the module. -/
namespace Demo

@[expose] public def double (n : Nat) : Nat := n + n

theorem hidden (n : Nat) : n + n = 2 * n := sorry

public theorem helper (n : Nat) : n + n = 2 * n := hidden n

end Demo
