/-! A structure whose constructor mentions an axiom. -/
namespace Demo

axiom bound : Nat

structure Bounded where
  value : Fin bound

end Demo
