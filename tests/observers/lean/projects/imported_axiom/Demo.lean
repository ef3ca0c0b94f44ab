import Demo.Lib
/-! An axiom is reached only through a field of an imported structure. -/
namespace Demo

theorem main (b : Bounded) : b = b := rfl

end Demo
